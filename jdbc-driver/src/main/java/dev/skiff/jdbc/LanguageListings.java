package dev.skiff.jdbc;

import dev.skiff.sql.command.procedure.Procedure;
import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.planner.analysis.ListedFunction;
import dev.skiff.sql.session.Session;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists the types, functions, procedures and reserved words of the SQL dialect, from the declarations that the engine uses. */
abstract class LanguageListings extends EmptyListings {

    private static final int FRACTION_DIGITS = TimestampType.MAX_PRECISION;
    /** Within one JDBC type, the closest match comes first. */
    private static final List<DataType> COLUMN_TYPES = List.of(
            SimpleType.BOOLEAN,
            SimpleType.TINYINT,
            SimpleType.SMALLINT,
            SimpleType.INT,
            SimpleType.BIGINT,
            SimpleType.FLOAT,
            SimpleType.DOUBLE,
            new DecimalType(DecimalType.MAX_PRECISION, DecimalType.MAX_PRECISION),
            new StringType(Integer.MAX_VALUE, true),
            new StringType(Integer.MAX_VALUE - 1, false),
            StringType.STRING,
            new BinaryType(Integer.MAX_VALUE, true),
            new BinaryType(Integer.MAX_VALUE - 1, false),
            BinaryType.BYTES,
            SimpleType.DATE,
            new TimeType(3),
            new TimestampType(FRACTION_DIGITS, false),
            new TimestampType(FRACTION_DIGITS, true));

    @Override
    public final String getSQLKeywords() {
        return Session.reservedWords().stream().sorted().collect(Collectors.joining(","));
    }

    @Override
    public final String getNumericFunctions() {
        return functionNames(Category.NUMERIC);
    }

    @Override
    public final String getStringFunctions() {
        return functionNames(Category.STRING, Category.PATTERN, Category.ENCODING);
    }

    @Override
    public final String getSystemFunctions() {
        return functionNames(Category.SYSTEM, Category.CONDITIONAL);
    }

    @Override
    public final String getTimeDateFunctions() {
        return functionNames(Category.DATE_TIME);
    }

    @Override
    public final int getMaxStatementLength() {
        return SqlParser.MAX_LENGTH;
    }

    @Override
    public final boolean supportsConvert() {
        return true;
    }

    @Override
    public final boolean supportsConvert(int fromCode, int toCode) {
        return typeOf(fromCode)
                .flatMap(from -> typeOf(toCode).filter(to -> TypeRules.canCast(from, to)))
                .isPresent();
    }

    @Override
    public final ResultSet getTypeInfo() throws SQLException {
        MetadataListing listing = new MetadataListing(
                "TYPE_NAME DATA_TYPE:INT PRECISION:INT LITERAL_PREFIX LITERAL_SUFFIX CREATE_PARAMS NULLABLE:SMALLINT "
                        + "CASE_SENSITIVE:BOOLEAN SEARCHABLE:SMALLINT UNSIGNED_ATTRIBUTE:BOOLEAN FIXED_PREC_SCALE:BOOLEAN AUTO_INCREMENT:BOOLEAN "
                        + "LOCAL_TYPE_NAME MINIMUM_SCALE:SMALLINT MAXIMUM_SCALE:SMALLINT SQL_DATA_TYPE:INT SQL_DATETIME_SUB:INT NUM_PREC_RADIX:INT");
        for (DataType columnType : COLUMN_TYPES.stream()
                .sorted(Comparator.comparingInt(type -> JdbcType.of(type).code()))
                .toList()) {
            JdbcType type = JdbcType.of(columnType);
            String prefix = literalPrefix(columnType);
            listing.add(
                    type.name(),
                    type.code(),
                    type.precision(),
                    prefix,
                    prefix == null ? null : "'",
                    parameters(columnType),
                    typeNullable,
                    type.isText(),
                    type.isText() ? typeSearchable : typePredBasic,
                    false,
                    false,
                    false,
                    null,
                    0,
                    type.scale(),
                    null,
                    null,
                    type.radix());
        }
        return listing.toResultSet(getConnection());
    }

    /** Built-in functions belong to no schema, so they are listed only if none is asked for. */
    @Override
    public final ResultSet getFunctions(@Nullable String catalog, @Nullable String schemas, @Nullable String names)
            throws SQLException {
        MetadataListing listing = new MetadataListing(
                "FUNCTION_CAT FUNCTION_SCHEM FUNCTION_NAME REMARKS FUNCTION_TYPE:SMALLINT SPECIFIC_NAME");
        Map<String, String> functions = new TreeMap<>();
        if (NamePattern.like(schemas).inCatalog(catalog).test("")) {
            ListedFunction.all().stream()
                    .filter(function -> function.kind() != ListedFunction.Kind.OPERATOR)
                    .forEach(function -> functions.put(function.name(), function.description()));
        }
        functions.keySet().removeIf(NamePattern.like(names).negate());
        functions.forEach((name, description) -> listing.add(null, null, name, description, functionNoTable, name));
        return listing.toResultSet(getConnection());
    }

    @Override
    public final ResultSet getProcedures(@Nullable String catalog, @Nullable String schemas, @Nullable String names)
            throws SQLException {
        MetadataListing listing = new MetadataListing(
                "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME RESERVED1 RESERVED2 RESERVED3 REMARKS PROCEDURE_TYPE:SMALLINT SPECIFIC_NAME");
        procedures(catalog, schemas, names)
                .forEach(procedure -> listing.add(
                        null,
                        Procedure.DATABASE,
                        procedure.sqlName(),
                        null,
                        null,
                        null,
                        procedure.description(),
                        procedure.results().isEmpty() ? procedureNoResult : procedureReturnsResult,
                        procedure.sqlName()));
        return listing.toResultSet(getConnection());
    }

    @Override
    public final ResultSet getProcedureColumns(
            @Nullable String catalog, @Nullable String schemas, @Nullable String names, @Nullable String columns)
            throws SQLException {
        MetadataListing listing = new MetadataListing(
                "PROCEDURE_CAT PROCEDURE_SCHEM PROCEDURE_NAME COLUMN_NAME COLUMN_TYPE:SMALLINT DATA_TYPE:INT TYPE_NAME "
                        + "PRECISION:INT LENGTH:INT SCALE:SMALLINT RADIX:SMALLINT NULLABLE:SMALLINT REMARKS COLUMN_DEF SQL_DATA_TYPE:INT "
                        + "SQL_DATETIME_SUB:INT CHAR_OCTET_LENGTH:INT ORDINAL_POSITION:INT IS_NULLABLE SPECIFIC_NAME");
        Predicate<String> wanted = NamePattern.like(columns);
        procedures(catalog, schemas, names).forEach(procedure -> {
            for (int i = 0; i < procedure.parameters().size(); i++) {
                Field parameter = procedure.parameters().get(i);
                JdbcType type = JdbcType.of(parameter.type());
                if (wanted.test(parameter.name())) {
                    listing.add(
                            null,
                            Procedure.DATABASE,
                            procedure.sqlName(),
                            parameter.name(),
                            procedureColumnIn,
                            type.code(),
                            type.name(),
                            type.columnSize(),
                            null,
                            type.decimalDigits(),
                            type.radix(),
                            parameter.nullable() ? procedureNullable : procedureNoNulls,
                            null,
                            null,
                            null,
                            null,
                            type.octetLength(),
                            i + 1,
                            parameter.nullable() ? "YES" : "NO",
                            procedure.sqlName());
                }
            }
        });
        return listing.toResultSet(getConnection());
    }

    private static List<Procedure> procedures(
            @Nullable String catalog, @Nullable String schemas, @Nullable String names) {
        Predicate<String> wanted = NamePattern.like(schemas).inCatalog(catalog).test(Procedure.DATABASE)
                ? NamePattern.like(names)
                : name -> false;
        return Session.procedures().stream()
                .filter(procedure -> wanted.test(procedure.sqlName()))
                .sorted(Comparator.comparing(Procedure::sqlName))
                .toList();
    }

    private static String functionNames(Category... categories) {
        return FunctionCatalog.all().stream()
                .filter(function -> List.of(categories).contains(function.category()))
                .flatMap(function -> function.declaration().names().stream())
                .map(name -> name.toUpperCase(Locale.ROOT))
                .sorted()
                .collect(Collectors.joining(","));
    }

    private static Optional<DataType> typeOf(int code) {
        int usual = switch (code) {
            case Types.BIT -> Types.BOOLEAN;
            case Types.FLOAT -> Types.DOUBLE;
            case Types.NUMERIC -> Types.DECIMAL;
            case Types.LONGVARCHAR -> Types.VARCHAR;
            case Types.LONGVARBINARY -> Types.VARBINARY;
            default -> code;
        };
        return COLUMN_TYPES.stream()
                .filter(type -> JdbcType.of(type).code() == usual)
                .findFirst();
    }

    private static @Nullable String literalPrefix(DataType type) {
        return switch (type.kind()) {
            case STRING -> "'";
            case BINARY -> "X'";
            case DATE, TIME -> type.kind() + " '";
            case TIMESTAMP, TIMESTAMP_LTZ -> "TIMESTAMP '";
            default -> null;
        };
    }

    private static @Nullable String parameters(DataType type) {
        return switch (type.kind()) {
            case DECIMAL -> "precision,scale";
            case STRING, BINARY -> type.equals(StringType.STRING) || type.equals(BinaryType.BYTES) ? null : "length";
            case TIME, TIMESTAMP, TIMESTAMP_LTZ -> "scale";
            default -> null;
        };
    }
}
