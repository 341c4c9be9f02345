package dev.skiff.sql.command.show;

import dev.skiff.sql.command.Defaults;
import dev.skiff.sql.command.TemporaryObjects;
import dev.skiff.sql.command.ddl.CreateTable;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.ColumnDirectives;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes the CREATE statement that makes a table or view again. Every name is quoted, so that Flink can run it too. */
final class DefinitionText {
    private DefinitionText() {}

    static String of(View view) {
        String columns = view.columnNames().isEmpty() ? "" : " " + names(view.columnNames());
        String dialect = view.dialect().equals(View.OWN_DIALECT) ? "" : "-- In the dialect of " + view.dialect() + "\n";
        String query = TemporaryObjects.isTemporary(view.name()) ? Secrets.hide(view.sql()) : view.sql();
        return dialect + create("VIEW", view.name()) + columns + " AS " + query;
    }

    static String of(TableName name, TableSchema schema) {
        List<String> elements = new ArrayList<>();
        schema.rowType().fields().forEach(column -> elements.add(column(ColumnDirectives.asDeclared(column, schema))));
        if (schema.hasPrimaryKey()) {
            elements.add("PRIMARY KEY " + names(schema.primaryKeys()) + " NOT ENFORCED");
        }
        StringBuilder text = new StringBuilder(create("TABLE", name) + " " + block(elements));
        if (schema.comment() != null) {
            text.append("\nCOMMENT ").append(SqlParser.quoteText(schema.comment()));
        }
        if (!schema.partitionKeys().isEmpty()) {
            text.append("\nPARTITIONED BY ").append(names(schema.partitionKeys()));
        }
        Map<String, String> options = new TreeMap<>(CreateTable.copiedOptions(schema));
        ColumnDirectives.removeLists(options);
        if (!options.isEmpty()) {
            text.append("\nWITH ")
                    .append(block(options.entrySet().stream()
                            .map(option -> SqlParser.quoteText(option.getKey()) + " = "
                                    + SqlParser.quoteText(option.getValue()))
                            .toList()));
        }
        return text.toString();
    }

    private static String column(Field column) {
        String defaultValue = Defaults.sql(column);
        return SqlParser.quoteName(column.name()) + " " + type(column.type(), column.nullable())
                + (defaultValue == null ? "" : " DEFAULT " + defaultValue)
                + (column.comment() == null ? "" : " COMMENT " + SqlParser.quoteText(column.comment()));
    }

    /** As the type's own text, but with the comments of its fields. */
    private static String type(DataType type, boolean nullable) {
        String text = type.toString();
        if (type instanceof ArrayType array && !array.isVector()) {
            text = "ARRAY<" + type(array.element(), array.elementNullable()) + ">";
        } else if (type instanceof MultisetType bag) {
            text = "MULTISET<" + type(bag.element(), bag.elementNullable()) + ">";
        } else if (type instanceof MapType map) {
            text = "MAP<" + type(map.key(), map.keyNullable()) + ", " + type(map.value(), map.valueNullable()) + ">";
        } else if (type instanceof RowType row) {
            text = row.fields().stream().map(DefinitionText::field).collect(Collectors.joining(", ", "ROW<", ">"));
        }
        return nullable ? text : text + " NOT NULL";
    }

    private static String field(Field field) {
        return SqlParser.quoteName(field.name()) + " " + type(field.type(), field.nullable())
                + (field.comment() == null ? "" : " " + SqlParser.quoteText(field.comment()));
    }

    private static String create(String kind, TableName name) {
        return TemporaryObjects.isTemporary(name)
                ? "CREATE TEMPORARY " + kind + " " + SqlParser.quoteName(name.table())
                : "CREATE " + kind + " " + SqlParser.quoteName(name.database()) + "."
                        + SqlParser.quoteName(name.table());
    }

    private static String names(List<String> names) {
        return names.stream().map(SqlParser::quoteName).collect(Collectors.joining(", ", "(", ")"));
    }

    private static String block(List<String> lines) {
        return lines.stream().collect(Collectors.joining(",\n  ", "(\n  ", "\n)"));
    }
}
