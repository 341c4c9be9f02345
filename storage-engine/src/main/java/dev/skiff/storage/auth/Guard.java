package dev.skiff.storage.auth;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Stands between a user and a table whose catalog may hide rows and values. A relation cannot be made from such a table's
 * schema ({@link Features#checkUnguarded}), only from the one that this class hands out: to work that {@link #enforce}s the
 * rules, or once the catalog has said that there are none. For any other table it asks nobody and changes nothing.
 */
public final class Guard {
    private final TableHandle store;

    /** None if the table is not guarded. */
    private final List<Ruler> rulers;

    private Guard(TableHandle store, List<Ruler> rulers) {
        this.store = store;
        this.rulers = rulers;
    }

    /**
     * The guard of a branch. That is under the main branch's rules too, since it shares its files, and may have been made
     * before they were set.
     *
     * @param current the branch's newest schema, without hints
     */
    public static Guard of(TableHandle store, TableSchema current) {
        List<Ruler> rulers = new ArrayList<>();
        if (!store.paths().isMain() && store.history().authority().isPresent()) {
            TableHandle main = store.onBranch(TablePaths.MAIN_BRANCH);
            rulers.add(new Ruler(main, main.schemas().latest(), false));
        }
        rulers.add(new Ruler(store, current, true));
        rulers.removeIf(ruler -> !Features.isGuarded(ruler.schema()));
        return new Guard(store, List.copyOf(rulers));
    }

    public static Guard of(TableState state) {
        return of(state.store(), state.schema());
    }

    /** The relation, with a change such as a further column made below its guard, if it has one. */
    public static Relation below(Relation relation, UnaryOperator<Relation> change) {
        return relation instanceof GuardedRelation guarded
                ? new GuardedRelation(guarded.guard(), change.apply(guarded.whole()))
                : change.apply(relation);
    }

    public boolean isActive() {
        return !rulers.isEmpty();
    }

    /** The columns as a query sees them. Any may be given a mask at any time, and so be NULL. */
    public RowType shown(RowType columns) {
        return isActive()
                ? new RowType(columns.fields().stream()
                        .map(column -> column.withNullable(true))
                        .toList())
                : columns;
    }

    /** What the user may see of a relation, which the function makes from the schema and must show nobody else. */
    public Relation enforce(TableSchema schema, Function<TableSchema, Relation> whole) {
        if (!isActive()) {
            return whole.apply(schema);
        }
        checkHasAuthority("read");
        // A row's bucket follows from its true key.
        if (rulers.stream()
                .anyMatch(ruler -> ruler.own()
                        && schema.options()
                                .overridesOf(ruler.schema().options())
                                .containsKey("scan.bucket"))) {
            checkSeesAll("choose a bucket of");
        }
        return new GuardedRelation(this, whole.apply(cleared(schema)));
    }

    /**
     * The schema for work that sees true rows or files, which is refused unless the catalog hides nothing from this user.
     *
     * @param action such as "list the files of"
     */
    public TableSchema reveal(TableSchema schema, String action) {
        checkSeesAll(action);
        return isActive() ? cleared(schema) : schema;
    }

    /** Refuses an action that shows true rows or files, unless the catalog hides nothing from this user. */
    private void checkSeesAll(String action) {
        checkHasAuthority(action);
        if (!rulers.stream().allMatch(ruler -> ruler.ask(null).hidesNothing())) {
            throw new SkiffException(
                    ErrorCode.ACCESS_DENIED,
                    "Cannot " + action + " " + store.key()
                            + ": its catalog filters its rows or masks its columns for you ('" + Features.QUERY_AUTH
                            + "'), and this would get round that");
        }
    }

    /**
     * As {@link #checkSeesAll}, for work that shows no rows but may count, change or uncover hidden ones. As in Paimon, a
     * catalog that has no rules to give allows it.
     */
    public void checkMayManage(String action) {
        if (isActive() && store.history().authority().isPresent()) {
            checkSeesAll(action);
        }
    }

    /** Asks for the rules of a scan that reads some of a relation's columns. */
    Rules rulesFor(RowType columns, List<Integer> read) {
        List<Field> stored = columns.project(read).fields().stream()
                .filter(column -> column.id() != SystemFields.ROW_KIND.id())
                .toList();
        for (Field column : stored) {
            // The catalog cannot speak of a column that has been dropped, and a shard says where a row lies among all.
            if (rulers.stream().anyMatch(ruler -> ruler.counterpart(column).isEmpty())) {
                checkSeesAll("read the column '" + column.name() + "', which is not among the present ones, of");
                return new Rules(columns, read, List.of());
            }
        }
        return new Rules(
                columns,
                read,
                rulers.stream().map(ruler -> ruler.rulingOn(stored)).toList());
    }

    private void checkHasAuthority(String action) {
        if (isActive() && store.history().authority().isEmpty()) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Cannot " + action + " " + store.key() + ": it has the option '" + Features.QUERY_AUTH
                            + "' = 'true', and only its REST catalog can say what you may see. Connect with metastore=rest");
        }
    }

    private static TableSchema cleared(TableSchema schema) {
        Map<String, String> options = new LinkedHashMap<>(schema.options().asMap());
        options.remove(Features.QUERY_AUTH);
        return schema.with(new TableOptions(options));
    }
}
