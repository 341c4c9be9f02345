package dev.skiff.framework.hibernate;

import jakarta.persistence.TemporalType;
import org.hibernate.boot.model.FunctionContributions;
import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.DmlTargetColumnQualifierSupport;
import org.hibernate.dialect.function.CommonFunctionFactory;
import org.hibernate.dialect.pagination.LimitHandler;
import org.hibernate.dialect.pagination.LimitOffsetLimitHandler;
import org.hibernate.dialect.temptable.StandardLocalTemporaryTableStrategy;
import org.hibernate.dialect.temptable.TemporaryTableStrategy;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.exception.ConstraintViolationException;
import org.hibernate.exception.spi.SQLExceptionConversionDelegate;
import org.hibernate.metamodel.mapping.EntityMappingType;
import org.hibernate.metamodel.spi.RuntimeModelCreationContext;
import org.hibernate.query.common.FetchClauseType;
import org.hibernate.query.common.TemporalUnit;
import org.hibernate.query.sqm.IntervalType;
import org.hibernate.query.sqm.mutation.internal.temptable.LocalTemporaryTableInsertStrategy;
import org.hibernate.query.sqm.mutation.internal.temptable.LocalTemporaryTableMutationStrategy;
import org.hibernate.query.sqm.mutation.spi.AfterUseAction;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableInsertStrategy;
import org.hibernate.query.sqm.mutation.spi.SqmMultiTableMutationStrategy;
import org.hibernate.sql.ast.SqlAstTranslator;
import org.hibernate.sql.ast.SqlAstTranslatorFactory;
import org.hibernate.sql.ast.spi.SqlAppender;
import org.hibernate.sql.ast.spi.StandardSqlAstTranslatorFactory;
import org.hibernate.sql.ast.tree.Statement;
import org.hibernate.sql.exec.spi.JdbcOperation;

/** Skiff's queries and changes of rows. */
public final class SkiffDialect extends TableDialect {
    public SkiffDialect(DialectResolutionInfo info) {
        super(info);
    }

    /** By its return type, the resolver is verified without this class, which an older Hibernate could not load. */
    static Dialect of(DialectResolutionInfo info) {
        return new SkiffDialect(info);
    }

    @Override
    public SqlAstTranslatorFactory getSqlAstTranslatorFactory() {
        return new StandardSqlAstTranslatorFactory() {
            @Override
            protected <T extends JdbcOperation> SqlAstTranslator<T> buildTranslator(
                    SessionFactoryImplementor sessions, Statement statement) {
                return new StrictInserts<>(sessions, statement);
            }
        };
    }

    @Override
    public SQLExceptionConversionDelegate buildSQLExceptionConversionDelegate() {
        return (failure, message, sql) -> "23505".equals(failure.getSQLState())
                ? new ConstraintViolationException(
                        message, failure, sql, ConstraintViolationException.ConstraintKind.UNIQUE, null)
                : null;
    }

    @Override
    public void initializeFunctionRegistry(FunctionContributions contributions) {
        super.initializeFunctionRegistry(contributions);
        CommonFunctionFactory functions = new CommonFunctionFactory(contributions);
        functions.bitandorxornot_bitAndOrXorNot();
        functions.chr_char();
        // Unlike the function, the operator gives NULL for a NULL, as JPA requires.
        functions.concat_pipeOperator();
        functions.everyAny_boolAndOr();
        functions.format_dateFormat();
        functions.listagg_stringAgg("string");
        functions.localtimeLocaltimestamp();
        functions.median();
        functions.octetLength();
        functions.repeat();
        functions.stddevPopSamp();
        functions.trunc_dateTrunc();
        functions.varPopSamp();
        functions.windowFunctions();
    }

    @Override
    public String extractPattern(TemporalUnit unit) {
        return switch (unit) {
            case DAY_OF_WEEK -> "(extract(dow from ?2)+1)";
            case DAY_OF_MONTH -> "extract(day from ?2)";
            case DAY_OF_YEAR -> "extract(doy from ?2)";
            default -> super.extractPattern(unit);
        };
    }

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    public String timestampaddPattern(TemporalUnit unit, TemporalType type, IntervalType interval) {
        return switch (unit) {
            case NANOSECOND, NATIVE -> "timestampadd(microsecond,cast((?2)/1000 as bigint),?3)";
            case SECOND -> "timestampadd(microsecond,cast((?2)*1e6 as bigint),?3)";
            default -> "timestampadd(?1,?2,?3)";
        };
    }

    @Override
    @SuppressWarnings("deprecation")
    public String timestampdiffPattern(TemporalUnit unit, TemporalType from, TemporalType to) {
        return unit == TemporalUnit.NANOSECOND || unit == TemporalUnit.NATIVE
                ? "(timestampdiff(microsecond,?2,?3)*1000)"
                : "timestampdiff(?1,?2,?3)";
    }

    @Override
    public void appendDatetimeFormat(SqlAppender sql, String pattern) {
        sql.appendSql(pattern.replace("'", "''"));
    }

    @Override
    public void appendBooleanValueString(SqlAppender sql, boolean value) {
        sql.appendSql(value);
    }

    @Override
    public LimitHandler getLimitHandler() {
        return LimitOffsetLimitHandler.INSTANCE;
    }

    @Override
    public DmlTargetColumnQualifierSupport getDmlTargetColumnQualifierSupport() {
        return DmlTargetColumnQualifierSupport.TABLE_ALIAS;
    }

    /** By default, HQL that changes an entity of several tables would keep its ids in tables of the warehouse. */
    @Override
    public SqmMultiTableMutationStrategy getFallbackSqmMutationStrategy(
            EntityMappingType entity, RuntimeModelCreationContext context) {
        return new LocalTemporaryTableMutationStrategy(entity, context);
    }

    @Override
    public SqmMultiTableInsertStrategy getFallbackSqmInsertStrategy(
            EntityMappingType entity, RuntimeModelCreationContext context) {
        return new LocalTemporaryTableInsertStrategy(entity, context);
    }

    @Override
    public TemporaryTableStrategy getLocalTemporaryTableStrategy() {
        return new StandardLocalTemporaryTableStrategy() {
            @Override
            public AfterUseAction getTemporaryTableAfterUseAction() {
                return AfterUseAction.DROP;
            }
        };
    }

    @Override
    public boolean supportsFetchClause(FetchClauseType type) {
        return type == FetchClauseType.ROWS_ONLY;
    }

    @Override
    public boolean useArrayForMultiValuedParameters() {
        return false;
    }

    @Override
    public boolean supportsDistinctFromPredicate() {
        return true;
    }

    @Override
    public boolean supportsLateral() {
        return true;
    }

    @Override
    public boolean supportsOffsetInSubquery() {
        return true;
    }

    @Override
    public boolean supportsRecursiveCTE() {
        return true;
    }

    @Override
    public boolean supportsValuesList() {
        return true;
    }

    @Override
    public boolean supportsWindowFunctions() {
        return true;
    }
}
