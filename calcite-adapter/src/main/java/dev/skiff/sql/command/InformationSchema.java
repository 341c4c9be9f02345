package dev.skiff.sql.command;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The standard's tables about the warehouse. There is no catalog level, so their catalog columns are NULL. */
public final class InformationSchema {
    public static final String NAME = "information_schema";

    private static final long ESTIMATED_ROWS = 1000;
    private static final String TABLE = "table_catalog table_schema table_name ";
    private static final String CONSTRAINT = "constraint_catalog constraint_schema constraint_name " + TABLE;

    /** The tables. A {@code #} marks a column of numbers. */
    private enum Kind {
        SCHEMATA("catalog_name schema_name"),
        TABLES(TABLE + "table_type table_comment"),
        COLUMNS(TABLE + "column_name #ordinal_position column_default is_nullable data_type #character_maximum_length"
                + " #numeric_precision #numeric_scale #datetime_precision column_comment"),
        VIEWS(TABLE + "view_definition"),
        TABLE_CONSTRAINTS(CONSTRAINT + "constraint_type"),
        KEY_COLUMN_USAGE(CONSTRAINT + "column_name #ordinal_position");

        private final String columns;

        Kind(String columns) {
            this.columns = columns;
        }

        String sqlName() {
            return name().toLowerCase(Locale.ROOT);
        }

        RowType rowType() {
            return new RowType(Arrays.stream(columns.split(" "))
                    .map(name -> name.startsWith("#")
                            ? new Field(name.substring(1), SimpleType.INT)
                            : new Field(name, StringType.STRING))
                    .toList());
        }
    }

    private final Execution execution;
    private final Catalog catalog;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    private InformationSchema(Execution execution) {
        this.execution = execution;
        catalog = execution.catalog();
    }

    static List<String> names() {
        return Arrays.stream(Kind.values()).map(Kind::sqlName).toList();
    }

    static Optional<Relation> find(Execution execution, String name) {
        return Arrays.stream(Kind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(name))
                .findFirst()
                .map(kind ->
                        new ComputedRelation(NAME + "." + kind.sqlName(), kind.rowType(), ESTIMATED_ROWS, context -> {
                            // Any thread may scan, so views are planned in a transaction that no other has.
                            InformationSchema listing =
                                    new InformationSchema(execution.withTransaction(Transaction.forReading()));
                            listing.catalog.databases().forEach(database -> listing.add(kind, database));
                            return BatchReader.of(
                                    List.of(Batch.ofRows(kind.rowType().types(), listing.rows)));
                        }));
    }

    private void add(Kind kind, String database) {
        if (kind == Kind.SCHEMATA) {
            rows.add(ListingCommand.row(null, database));
            return;
        }
        if (kind != Kind.VIEWS) {
            Map<String, TableSchema> listed = catalog.listedSchemas(database);
            forEach(
                    database,
                    catalog.tables(database),
                    name -> addTable(
                            kind,
                            name,
                            () -> Optional.ofNullable(listed.get(name.table()))
                                    .orElseGet(() -> catalog.table(name).schema())));
        }
        forEach(database, catalog.views(database), name -> addView(kind, name));
    }

    /** One that is broken, or dropped meanwhile, does not hide the others. */
    private void forEach(String database, List<String> names, Consumer<TableName> action) {
        for (String name : names) {
            execution.context().checkCancelled();
            try {
                action.accept(new TableName(database, name));
            } catch (SkiffException e) {
                execution.context().checkCancelled();
                execution.context().warn(NAME + " cannot describe " + database + "." + name + ": " + e.getMessage());
            }
        }
    }

    private void addTable(Kind kind, TableName name, Supplier<TableSchema> definition) {
        if (kind == Kind.TABLES) {
            List<@Nullable Object> row = ListingCommand.row(null, name.database(), name.table(), "BASE TABLE", null);
            rows.add(row);
            row.set(row.size() - 1, definition.get().comment());
            return;
        }
        TableSchema schema = definition.get();
        String constraint = name.table() + "_pkey";
        if (kind == Kind.COLUMNS) {
            addColumns(name, schema.rowType().fields());
        } else if (kind == Kind.TABLE_CONSTRAINTS && schema.hasPrimaryKey()) {
            rows.add(ListingCommand.row(
                    null, name.database(), constraint, null, name.database(), name.table(), "PRIMARY KEY"));
        } else if (kind == Kind.KEY_COLUMN_USAGE) {
            for (int i = 0; i < schema.primaryKeys().size(); i++) {
                String column = schema.primaryKeys().get(i);
                rows.add(ListingCommand.row(
                        null, name.database(), constraint, null, name.database(), name.table(), column, i + 1));
            }
        }
    }

    private void addView(Kind kind, TableName name) {
        if (kind == Kind.TABLES) {
            rows.add(ListingCommand.row(null, name.database(), name.table(), "VIEW", null));
        } else if (kind == Kind.VIEWS) {
            catalog.findView(name)
                    .ifPresent(view -> rows.add(ListingCommand.row(null, name.database(), name.table(), view.sql())));
        } else if (kind == Kind.COLUMNS) {
            List<ResultColumn> columns = Views.columns(execution, name.database(), name.table());
            addColumns(
                    name,
                    columns.stream()
                            .map(column -> new Field(column.label(), column.type(), column.nullable()))
                            .toList());
        }
    }

    private void addColumns(TableName table, List<Field> columns) {
        for (int i = 0; i < columns.size(); i++) {
            Field column = columns.get(i);
            DataType type = column.type();
            DecimalType exact =
                    type.kind().isInteger() || type instanceof DecimalType ? TypeRules.asDecimal(type) : null;
            rows.add(ListingCommand.row(
                    null,
                    table.database(),
                    table.table(),
                    column.name(),
                    i + 1,
                    Defaults.sql(column),
                    column.nullable() ? "YES" : "NO",
                    type.toString(),
                    maximumLength(type),
                    exact == null ? null : exact.precision(),
                    exact == null ? null : exact.scale(),
                    fractionDigits(type),
                    column.comment()));
        }
    }

    private static @Nullable Integer maximumLength(DataType type) {
        int length = type instanceof StringType text
                ? text.length()
                : type instanceof BinaryType binary ? binary.length() : Integer.MAX_VALUE;
        return length == Integer.MAX_VALUE ? null : length;
    }

    private static @Nullable Integer fractionDigits(DataType type) {
        if (type instanceof TimeType time) {
            return time.precision();
        }
        return type instanceof TimestampType timestamp ? timestamp.precision() : null;
    }
}
