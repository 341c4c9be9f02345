package dev.skiff.sql.command;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.function.json.JsonText;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.Statement.Column;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.read.cast.StoredCasts;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Vector;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Converts a column's default between SQL and the text that Paimon stores, whose quotes hold no escapes. */
public final class Defaults {
    private Defaults() {}

    public static Field withDefault(Execution execution, Column column) {
        return column.field().withDefaultValue(stored(execution, column.field(), column.defaultValue()));
    }

    public static @Nullable String stored(Execution execution, Field column, @Nullable SqlNode value) {
        if (value == null) {
            return null;
        }
        TypeKind kind = column.type().kind();
        if (!Cells.isLiteral(value)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The default of '" + column.name() + "' must be a literal: Paimon stores only those"
                            + (kind.isNested()
                                    ? ". Give it as text, such as 'ARRAY(1, 2)', 'MAP(1, 2)' or 'STRUCT(1, 2)'"
                                    : ""));
        }
        if ((kind.isNested() || kind == TypeKind.BINARY) && value instanceof SqlCharStringLiteral literal) {
            String text = literal.getValueAs(String.class);
            asWritersRead(text, column);
            return kind.isNested() ? text : "'" + text + "'";
        }
        Vector constant = new Cells(List.of(value))
                .evaluate(execution, List.of(column), Cells.NO_PARAMETERS)
                .get(0);
        if (constant.isNull(0)) {
            return null;
        }
        if (kind.isNested() || kind == TypeKind.BINARY) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The column '" + column.name() + "' is " + column.type() + ", whose default must be given as text");
        }
        if (column.type() instanceof TimestampType type && type.localZone()) {
            // Writers read the text as a wall-clock time in their own zone.
            constant = Casts.cast(constant, new TimestampType(type.precision(), false), execution.zone());
        }
        String text = ValueText.of(constant, 0, execution.zone());
        return kind.isNumeric() || kind == TypeKind.BOOLEAN ? text : "'" + text + "'";
    }

    /** Refuses a column whose stored default is no value of its type. */
    public static void check(Execution execution, Field column) {
        String text = column.defaultText();
        try {
            stored(execution, column, text == null ? null : Nodes.string(text, Nodes.NOWHERE));
        } catch (SkiffException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    "The default " + sql(column) + " of '" + column.name() + "' is no " + column.type()
                            + "; drop it, or set another",
                    e);
        }
    }

    /** The column's default as an SQL literal, or null if it has none. */
    public static @Nullable String sql(Field column) {
        String text = column.defaultText();
        if (text == null) {
            return null;
        }
        boolean bare = column.type().kind() != TypeKind.STRING
                && text.equals(column.defaultValue())
                && text.matches("(?i)true|false|-?\\d+(\\.\\d+)?(E[+-]?\\d+)?");
        return bare ? text : SqlParser.quoteText(text);
    }

    /** The value, or for the word DEFAULT the column's default. */
    public static SqlNode orDefault(@Nullable SqlNode value, Field column) {
        if (value != null) {
            return value;
        }
        String text = column.defaultText();
        if (text == null) {
            return SqlLiteral.createNull(Nodes.NOWHERE);
        }
        if (!column.type().kind().isNested()) {
            return Nodes.string(text, Nodes.NOWHERE);
        }
        String json = JsonText.of(asWritersRead(text, column), column.type(), ZoneOffset.UTC);
        return Nodes.cast(Nodes.string(json, Nodes.NOWHERE), column.type(), Nodes.NOWHERE);
    }

    private static @Nullable Object asWritersRead(String text, Field column) {
        return StoredCasts.cast(Vector.of(StringType.STRING, text), column, ZoneOffset.UTC)
                .getObject(0);
    }
}
