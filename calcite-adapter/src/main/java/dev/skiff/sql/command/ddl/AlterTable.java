package dev.skiff.sql.command.ddl;

import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Defaults;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.parser.Alteration;
import dev.skiff.sql.parser.Statement;
import dev.skiff.storage.iceberg.IcebergMetadata;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.schema.rules.NewSchemas;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** ALTER TABLE and COMMENT ON. All the changes of a statement make one new schema. */
public record AlterTable(Statement.AlterTable statement) implements Command {
    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        if (!statement.ifExists() || execution.find(statement.name()).isPresent()) {
            Table table = execution.tableToAlter(statement.name());
            List<SchemaChange> changes = new ArrayList<>();
            TableSchema draft = table.schema();
            for (Alteration alteration : statement.alterations()) {
                List<SchemaChange> step = List.copyOf(translate(execution, draft, alteration));
                draft = NewSchemas.draft(draft, step);
                changes.addAll(step);
            }
            checkDefaults(execution, table.schema().rowType(), draft.rowType());
            if (!changes.isEmpty()) {
                Table altered = table.alter(changes, execution.context());
                IcebergMetadata.publish(altered.store(), altered.schema().options(), execution.context());
            }
        }
        return new Outcome.Count(0);
    }

    /** A default outlives a change of type, and every later INSERT would fail on one that the new type cannot hold. */
    private static void checkDefaults(Execution execution, RowType before, RowType after) {
        for (Field column : after.fields()) {
            int old = before.indexOfId(column.id());
            if (column.defaultValue() != null
                    && (old < 0 || !before.field(old).type().equals(column.type()))) {
                Defaults.check(execution, column);
            }
        }
    }

    /** The schema is the one that the earlier alterations of the statement leave. */
    private static List<? extends SchemaChange> translate(
            Execution execution, TableSchema schema, Alteration alteration) {
        if (alteration instanceof Alteration.AddColumn add) {
            List<String> path = new ArrayList<>(add.parent());
            path.add(add.column().field().name());
            return add.ifNotExists() && find(schema, path).isPresent()
                    ? List.of()
                    : List.of(new SchemaChange.AddColumn(
                            add.parent(), Defaults.withDefault(execution, add.column()), add.position()));
        } else if (alteration instanceof Alteration.DropColumn drop) {
            return drop.ifExists() && find(schema, drop.path()).isEmpty()
                    ? List.of()
                    : List.of(new SchemaChange.DropColumn(drop.path()));
        } else if (alteration instanceof Alteration.SetNullable set) {
            Optional<Field> column = find(schema, set.path());
            boolean key = set.path().size() == 1
                    && column.filter(field -> schema.primaryKeys().contains(field.name()))
                            .isPresent();
            boolean same =
                    column.filter(field -> field.nullable() == set.nullable()).isPresent();
            return same || (key && !set.explicit())
                    ? List.of()
                    : List.of(new SchemaChange.ChangeNullability(set.path(), set.nullable()));
        } else if (alteration instanceof Alteration.SetDefault set) {
            // If there is no such column, the table will say so.
            DataType type = find(schema, set.path()).map(Field::type).orElse(StringType.STRING);
            Field column = new Field(String.join(".", set.path()), type);
            return List.of(new SchemaChange.SetDefault(set.path(), Defaults.stored(execution, column, set.value())));
        } else if (alteration instanceof Alteration.SetOptions set) {
            execution.checkOptions(set.options());
            return set.options().entrySet().stream()
                    .map(option -> new SchemaChange.SetOption(option.getKey(), option.getValue()))
                    .toList();
        } else if (alteration instanceof Alteration.ResetOptions reset) {
            return reset.keys().stream().map(SchemaChange.RemoveOption::new).toList();
        }
        return List.of(asItIs(alteration));
    }

    private static SchemaChange asItIs(Alteration alteration) {
        if (alteration instanceof Alteration.RenameColumn rename) {
            return new SchemaChange.RenameColumn(rename.path(), rename.newName());
        } else if (alteration instanceof Alteration.SetType set) {
            return new SchemaChange.ChangeType(set.path(), set.type());
        } else if (alteration instanceof Alteration.SetColumnComment set) {
            return new SchemaChange.SetColumnComment(set.path(), set.comment());
        } else if (alteration instanceof Alteration.MoveColumn move) {
            return new SchemaChange.MoveColumn(move.path(), move.position());
        }
        return new SchemaChange.SetComment(((Alteration.SetComment) alteration).comment());
    }

    private static Optional<Field> find(TableSchema schema, List<String> path) {
        Optional<Field> found = Optional.of(new Field("", schema.rowType()));
        for (String name : path) {
            found = found.flatMap(parent -> child(parent.type(), name));
        }
        return found;
    }

    private static Optional<Field> child(DataType parent, String name) {
        DataType holder = parent instanceof ArrayType array
                ? RowType.of(new Field("element", array.element(), array.elementNullable()))
                : parent instanceof ListType map ? map.entryType() : parent;
        return holder instanceof RowType row
                ? Names.match(name, row.names()).map(exact -> row.field(row.indexOf(exact)))
                : Optional.empty();
    }
}
