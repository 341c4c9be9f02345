package dev.skiff.framework.hibernate;

import org.hibernate.MappingException;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.model.TypeContributions;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.NationalizationSupport;
import org.hibernate.dialect.TimeZoneSupport;
import org.hibernate.dialect.identity.IdentityColumnSupport;
import org.hibernate.dialect.identity.IdentityColumnSupportImpl;
import org.hibernate.dialect.unique.UniqueDelegate;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.mapping.Index;
import org.hibernate.service.ServiceRegistry;
import org.hibernate.tool.schema.internal.StandardIndexExporter;
import org.hibernate.tool.schema.spi.Exporter;
import org.hibernate.type.SqlTypes;
import org.hibernate.type.descriptor.jdbc.TimestampUtcAsInstantJdbcType;
import org.hibernate.type.descriptor.sql.internal.CapacityDependentDdlType;
import org.jspecify.annotations.Nullable;

/** What Hibernate is to know of Skiff's tables: their types, and the DDL that Paimon has. */
abstract class TableDialect extends Dialect {
    TableDialect(DialectResolutionInfo info) {
        super(info);
    }

    @Override
    protected String columnType(int code) {
        return switch (code) {
            case SqlTypes.NCHAR -> columnType(SqlTypes.CHAR);
            case SqlTypes.NVARCHAR -> columnType(SqlTypes.VARCHAR);
            case SqlTypes.CLOB, SqlTypes.NCLOB -> "string";
            case SqlTypes.BLOB -> "bytes";
            case SqlTypes.TIME_WITH_TIMEZONE -> columnType(SqlTypes.TIME);
            case SqlTypes.TIMESTAMP_WITH_TIMEZONE, SqlTypes.TIMESTAMP_UTC -> "timestamp_ltz($p)";
            default -> super.columnType(code);
        };
    }

    /** Hibernate's FLOAT is either kind, by its bits of precision. */
    @Override
    protected void registerColumnTypes(TypeContributions types, ServiceRegistry services) {
        super.registerColumnTypes(types, services);
        types.getTypeConfiguration()
                .getDdlTypeRegistry()
                .addDescriptor(CapacityDependentDdlType.builder(SqlTypes.FLOAT, "double", this)
                        .withTypeCapacity(getFloatPrecision(), "float")
                        .build());
    }

    @Override
    protected String castType(int code) {
        return code == SqlTypes.VARCHAR || code == SqlTypes.NVARCHAR ? "string" : super.castType(code);
    }

    @Override
    public void contributeTypes(TypeContributions types, ServiceRegistry services) {
        super.contributeTypes(types, services);
        types.contributeJdbcType(TimestampUtcAsInstantJdbcType.INSTANCE);
    }

    @Override
    public String getArrayTypeName(String javaElementType, String elementType, @Nullable Integer maxLength) {
        return "array<" + elementType + ">";
    }

    @Override
    public NationalizationSupport getNationalizationSupport() {
        return NationalizationSupport.IMPLICIT;
    }

    @Override
    public TimeZoneSupport getTimeZoneSupport() {
        return TimeZoneSupport.NORMALIZE;
    }

    @Override
    public IdentityColumnSupport getIdentityColumnSupport() {
        return new IdentityColumnSupportImpl() {
            @Override
            public String getIdentityColumnString(int type) {
                throw noIdentity();
            }

            @Override
            public String getIdentitySelectString(String table, String column, int type) {
                throw noIdentity();
            }
        };
    }

    private static MappingException noIdentity() {
        return new MappingException(
                "A Paimon table has no identity column; use GenerationType.AUTO, SEQUENCE, TABLE or UUID");
    }

    @Override
    public UniqueDelegate getUniqueDelegate() {
        return new UnenforcedUniqueKeys(this);
    }

    @Override
    public Exporter<Index> getIndexExporter() {
        return new StandardIndexExporter(this) {
            @Override
            public String[] getSqlCreateStrings(Index index, Metadata metadata, SqlStringGenerationContext context) {
                if (index.isUnique()) {
                    UnenforcedUniqueKeys.warn(index.getTable(), index.getName());
                }
                return new String[0];
            }
        };
    }

    @Override
    public String getAlterColumnTypeString(String column, String type, String definition) {
        return "alter column " + column + " type " + type;
    }

    @Override
    public String getNoColumnsInsertString() {
        return "default values";
    }

    /** Hibernate asks this before it adds a foreign key. */
    @Override
    public boolean hasAlterTable() {
        return false;
    }

    @Override
    public boolean dropConstraints() {
        return false;
    }

    @Override
    public boolean supportsColumnCheck() {
        return false;
    }

    @Override
    public boolean supportsTableCheck() {
        return false;
    }

    @Override
    public boolean supportsCascadeDelete() {
        return false;
    }

    @Override
    public boolean getDefaultUseGetGeneratedKeys() {
        return false;
    }

    @Override
    public boolean supportsAlterColumnType() {
        return true;
    }

    @Override
    public boolean supportsIfExistsBeforeTableName() {
        return true;
    }

    @Override
    public boolean supportsCommentOn() {
        return true;
    }

    @Override
    public boolean supportsStandardArrays() {
        return true;
    }
}
