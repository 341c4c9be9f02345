package dev.skiff.sql.adapter;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.jdbc.CalcitePrepare;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.Hook;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlCollation;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlExplain;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlInsert;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlTableRef;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUpdate;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.NlsString;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * A statement of a {@code jdbc:calcite:} connection, between its parser and its validator. Calcite cuts literals and assigned
 * values before any table sees them, so this is the only moment to prevent it. A statement that names none of Skiff's tables
 * is left as it is.
 */
final class ParsedStatement {
    private static final Pattern FINER_THAN_MILLIS = Pattern.compile("[\\d-]+[ T][\\d:]+\\.\\d{3}0*[1-9].*");
    private static final Set<SqlKind> COMPARISONS =
            Sets.union(SqlKind.COMPARISON, Set.of(SqlKind.LIKE, SqlKind.BETWEEN));
    private static final AtomicBoolean WATCHING = new AtomicBoolean();

    private final SqlNode tree;
    private final CalciteCatalogReader catalog;

    private ParsedStatement(SqlNode tree, CalcitePrepare.Context context) {
        this.tree = tree;
        catalog = new CalciteCatalogReader(
                context.getRootSchema(), context.getDefaultSchemaPath(), context.getTypeFactory(), context.config());
    }

    /** Calcite would rather have hooks for one thread, but a schema knows neither its connection nor the threads that use it. */
    @SuppressWarnings("deprecation")
    static void watchAll() {
        if (WATCHING.compareAndSet(false, true)) {
            Hook.PARSE_TREE.add((Object[] textAndTree) -> {
                CalcitePrepare.Context context = CalcitePrepare.Dummy.peek();
                SqlNode tree = textAndTree[1] instanceof SqlExplain explain
                        ? explain.getExplicandum()
                        : (SqlNode) textAndTree[1];
                if (context != null && (tree.isA(SqlKind.QUERY) || tree.isA(SqlKind.DML))) {
                    new ParsedStatement(tree, context).protect();
                }
            });
            Hook.CONVERTED.add((Consumer<RelNode>) DecimalCasts::check);
        }
    }

    private void protect() {
        Supplier<List<SkiffTable>> tables = Suppliers.memoize(this::namedTables);
        CharsetEncoder encoder = catalog.getTypeFactory().getDefaultCharset().newEncoder();
        rewrite(tree, (parent, node) -> {
            if (node instanceof SqlDynamicParam
                    && parent.isA(COMPARISONS)
                    && isComparedWithVarchar((SqlCall) parent, tables)) {
                // It would take the column's type and be cut to that length, and so find other rows.
                RelDataType text = catalog.getTypeFactory().createSqlType(SqlTypeName.VARCHAR);
                return SqlStdOperatorTable.CAST.createCall(
                        node.getParserPosition(), node, SqlTypeUtil.convertTypeToSpec(text));
            }
            if (node instanceof SqlCharStringLiteral || node instanceof SqlUnknownLiteral) {
                String text = node instanceof SqlUnknownLiteral typed
                        ? typed.getValue()
                        : ((SqlLiteral) node).getValueAs(String.class);
                if (FINER_THAN_MILLIS.matcher(text).matches()) {
                    tables.get().forEach(table -> refuseFineTime(text, table));
                } else if (node instanceof SqlCharStringLiteral
                        && !encoder.canEncode(text)
                        && !tables.get().isEmpty()) {
                    return unicode(new UnicodeLiteral(text, encoder.charset(), node.getParserPosition()), parent);
                }
            }
            return node;
        });
        if (tree instanceof SqlInsert insert) {
            table(insert.getTargetTable())
                    .ifPresent(table -> new Assignments(table.columns(), catalog).protect(insert));
        } else if (tree instanceof SqlUpdate update) {
            table(update.getTargetTable())
                    .ifPresent(table -> new Assignments(table.columns(), catalog).protect(update));
        }
    }

    private boolean isComparedWithVarchar(SqlCall comparison, Supplier<List<SkiffTable>> tables) {
        List<DataType> types = new ArrayList<>();
        for (SqlNode operand : comparison.getOperandList()) {
            if (operand instanceof SqlIdentifier column) {
                tables.get().stream()
                        .flatMap(table -> table.columns().fields().stream())
                        .filter(field -> catalog.nameMatcher().matches(field.name(), Util.last(column.names)))
                        .forEach(field -> types.add(field.type()));
            }
        }
        return types.stream().allMatch(type -> type instanceof StringType text && !text.fixed())
                && types.stream().anyMatch(type -> !type.equals(StringType.STRING));
    }

    /** Folding would make new literals, which Calcite checks. Lists, which may be long, are cheap to plan only as literals. */
    private SqlNode unicode(UnicodeLiteral literal, SqlNode parent) {
        return parent.isA(Set.of(SqlKind.ROW, SqlKind.IN, SqlKind.NOT_IN, SqlKind.LITERAL_CHAIN))
                ? literal
                : AsItIs.call(literal, catalog.getTypeFactory().createSqlType(SqlTypeName.VARCHAR));
    }

    private static void refuseFineTime(String text, SkiffTable table) {
        if (hasTimestamp(table.columns())) {
            throw new SkiffException(
                    ErrorCode.INVALID_DATETIME,
                    "Calcite would cut '" + text + "' to milliseconds. Run this statement on '" + table.name()
                            + "' through jdbc:paimon:");
        }
    }

    private static boolean hasTimestamp(DataType type) {
        return type.contains(TypeKind.TIMESTAMP) || type.contains(TypeKind.TIMESTAMP_LTZ);
    }

    private List<SkiffTable> namedTables() {
        List<SkiffTable> tables = new ArrayList<>();
        rewrite(tree, (parent, node) -> {
            table(node).ifPresent(tables::add);
            return node;
        });
        return tables;
    }

    private Optional<SkiffTable> table(SqlNode name) {
        if (name instanceof SqlTableRef hinted) {
            return table(hinted.operand(0));
        }
        CalciteSchema.TableEntry entry = name instanceof SqlIdentifier identifier
                ? SqlValidatorUtil.getTableEntry(catalog, identifier.names)
                : null;
        return entry != null && entry.getTable() instanceof SkiffTable table ? Optional.of(table) : Optional.empty();
    }

    /** Replaces operands in place, since the hook cannot hand back another tree. The function gets each with its call. */
    private static void rewrite(SqlNode node, BinaryOperator<SqlNode> replacement) {
        if (!(node instanceof SqlCall call)) {
            return;
        }
        for (int i = 0; i < call.operandCount(); i++) {
            SqlNode operand = call.getOperandList().get(i);
            SqlNode replaced = rewritten(call, operand, replacement);
            if (replaced != operand) {
                call.setOperand(i, replaced);
            }
        }
    }

    private static @Nullable SqlNode rewritten(
            SqlCall call, @Nullable SqlNode operand, BinaryOperator<SqlNode> replacement) {
        if (operand instanceof SqlNodeList list) {
            for (int i = 0; i < list.size(); i++) {
                SqlNode replaced = rewritten(call, list.get(i), replacement);
                if (replaced != list.get(i)) {
                    list.set(i, replaced);
                }
            }
        } else if (operand instanceof SqlCall) {
            rewrite(operand, replacement);
        } else if (operand != null) {
            return replacement.apply(call, operand);
        }
        return operand;
    }

    /**
     * Text that passes for the connection's character set, as the tables' text does. Calcite checks a literal against that
     * set, Latin-1 by default, only when it moves it there from another.
     */
    private static final class UnicodeLiteral extends SqlCharStringLiteral {
        UnicodeLiteral(String text, Charset charset, SqlParserPos position) {
            super(
                    new NlsString(text, null, SqlCollation.COERCIBLE) {
                        @Override
                        public Charset getCharset() {
                            return charset;
                        }
                    },
                    position);
        }
    }
}
