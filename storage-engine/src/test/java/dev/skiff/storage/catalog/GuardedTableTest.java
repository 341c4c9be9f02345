package dev.skiff.storage.catalog;

import static dev.skiff.storage.catalog.ContractTables.CONTEXT;
import static dev.skiff.storage.catalog.ContractTables.T;
import static dev.skiff.storage.catalog.ContractTables.assertFails;
import static dev.skiff.storage.catalog.ContractTables.insert;
import static dev.skiff.storage.catalog.ContractTables.keyed;
import static dev.skiff.storage.catalog.ContractTables.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.TableRelations;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.snapshot.QueryAuthority;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The guard on rules that Paimon's server would not send, and on ways to a table's rows that SQL does not take. */
class GuardedTableTest {
    private static final String KEY = "{'name':'FIELD_REF','fieldRef':{'name':'k'}}";
    private static final String NULL = "{'name':'NULL'}";

    private ServedCatalog catalog;
    private Table table;
    private String value;

    @BeforeEach
    void createTable(@TempDir Path folder) {
        catalog = new ServedCatalog(Location.of(folder));
        table = catalog.createTable(T, keyed(Map.of("bucket", "1", "query-auth.enabled", "true")));
        value = table.schema().rowType().field(1).name();
        insert(table, "1 10", "2 20", "3 30");
        insert(table, "2 21");
    }

    @Test
    void aCatalogWithoutRulesTakesRowsAndShowsNone() {
        assertFails(() -> rows(table), ErrorCode.UNSUPPORTED);
        assertThat(rows(table.alter(
                        List.of(new SchemaChange.RemoveOption("query-auth.enabled")), TaskContext.standalone())))
                .containsExactly("1 10", "2 21", "3 30");
    }

    @Test
    void noRelationIsMadeBehindTheGuard() {
        answer(List.of(), Map.of());
        TableState state = TableState.latest(table.store());
        List<Runnable> ways = List.of(
                () -> TableRelations.of(state),
                () -> TableRelations.auditLog(state),
                () -> TableRelations.readOptimized(state),
                () -> TableRelations.forChanging(state),
                () -> TableRelations.asInserts(state, Levels.ALL),
                () -> TableRelations.changes(state, state, Levels.ALL),
                () -> TableRelations.addedRecords(table.store(), state.schema(), List.of()),
                () -> table.relation(Map.of("query-auth.enabled", "false")));
        ways.forEach(way -> assertThatThrownBy(way::run).hasMessageContaining("query-auth.enabled"));
    }

    @Test
    void aSystemTableIsRefusedUnlessItAppliesTheRulesOrNeedsNone() {
        answer(List.of(leaf("GREATER_THAN", "1")), Map.of());
        TableState state = TableState.latest(table.store());
        Set<String> open = Set.of(
                "aggregation_fields", "audit_log", "binlog", "branches", "consumers", "options", "ro", "schemas");
        for (String name : Table.SYSTEM_TABLES) {
            if (open.contains(name)) {
                assertThat(rows(table.systemTable(name, state, Map.of()))).noneMatch(row -> row.endsWith("1 10"));
            } else if (name.equals("row_tracking")) {
                assertFails(() -> table.systemTable(name, state, Map.of()), ErrorCode.UNSUPPORTED);
            } else {
                assertFails(() -> table.systemTable(name, state, Map.of()), ErrorCode.ACCESS_DENIED);
            }
        }
    }

    @Test
    void thePlannerIsPromisedNothingThatAMaskCouldBreak() {
        answer(List.of(leaf("EQUAL", "2")), Map.of());
        Relation relation = table.relation(Map.of());
        assertThat(relation.rowType().fields()).allMatch(Field::nullable);
        assertThat(relation.statistics(Predicate.always(), CONTEXT)).isEqualTo(RelationStatistics.ofRowCount(1000));
    }

    @Test
    void aNullLiteralIsNoText() {
        answer(List.of(leaf("IN", "null,2")), Map.of());
        assertThat(rows(table)).containsExactly("2 21");
        answer(List.of(leaf("NOT_IN", "null,2")), Map.of());
        assertThat(rows(table)).isEmpty();
    }

    @Test
    void aRuleThatIsNotUnderstoodRefusesTheQuery() {
        for (String filter : List.of(
                "null",
                " ",
                "{",
                leaf("EQUAL", "1") + leaf("EQUAL", "2"),
                leaf("IS_NAN", ""),
                leaf("EQUAL", ""),
                leaf("EQUAL", "1,2"),
                leaf("EQUAL", "1.5"),
                leaf("EQUAL", "4294967297"),
                leaf("EQUAL", "[1]"),
                leaf("LIKE", "1"),
                leaf("EQUAL", "1").replace("'k'", "'K'"),
                leaf("EQUAL", "1").replace("LEAF", "TREE"),
                leaf("EQUAL", "1").replace("FIELD_REF", "TRIM"),
                leaf("EQUAL", "1").replace("'literals'", "'function':'TRUE','literals'"),
                "{'kind':'COMPOUND','function':'NOT','children':[]}",
                "{'kind':'COMPOUND','function':'AND'}")) {
            answer(List.of(filter), Map.of());
            assertFails(() -> rows(table), ErrorCode.UNSUPPORTED);
        }
        for (Map<String, String> mask : List.of(
                Map.of("gone", NULL),
                Map.of(value, "{'name':'SUBSTRING','inputs':[]}"),
                Map.of(value, "{'name':'UPPER','inputs':[{'name':'k'}]}"),
                Map.of(value, "{'name':'CONCAT','inputs':['*']}"),
                Map.of(value, "{'name':'CAST','fieldRef':{'name':'k'},'type':'VARIANT'}"))) {
            answer(List.of(), mask);
            assertFails(() -> rows(table), ErrorCode.UNSUPPORTED);
        }
    }

    @Test
    void rulesFollowAColumnIntoOlderSchemasOrRefuseThem() {
        Map<String, String> first = Map.of("scan.snapshot-id", "1");
        table = table.alter(
                List.of(new SchemaChange.RenameColumn(List.of(value), "renamed")), TaskContext.standalone());
        answer(List.of(leaf("LESS_THAN", "3")), Map.of("renamed", KEY));
        assertThat(rows(table.relation(first))).containsExactly("1 1", "2 2");

        table = table.alter(
                List.of(new SchemaChange.AddColumn(
                        List.of(), new Field(value, SimpleType.INT), new SchemaChange.Position.Last())),
                TaskContext.standalone());
        answer(List.of(leaf("IS_NULL", "").replace("'k'", "'" + value + "'")), Map.of());
        assertFails(() -> rows(table.relation(first)), ErrorCode.UNSUPPORTED);

        table = table.alter(List.of(new SchemaChange.DropColumn(List.of("renamed"))), TaskContext.standalone());
        answer(List.of(), Map.of(value, NULL));
        assertFails(() -> rows(table.relation(first)), ErrorCode.ACCESS_DENIED);
        answer(List.of(), Map.of());
        assertThat(rows(table.relation(first))).containsExactly("1 10", "2 20", "3 30");
    }

    private static String leaf(String function, String literals) {
        return "{'kind':'LEAF','transform':" + KEY + ",'function':'" + function + "','literals':[" + literals + "]}";
    }

    private void answer(List<String> filters, Map<String, String> masks) {
        Map<String, String> quoted = new HashMap<>(masks);
        quoted.replaceAll((column, json) -> json.replace('\'', '"'));
        catalog.entry(T).authority = columns -> new QueryAuthority.Answer(
                filters.stream().map(json -> json.replace('\'', '"')).toList(), quoted);
    }
}
