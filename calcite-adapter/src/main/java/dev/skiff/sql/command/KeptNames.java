package dev.skiff.sql.command;

import dev.skiff.sql.command.Sources.Reference;
import dev.skiff.sql.command.Sources.Source;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.schema.Namespace;
import dev.skiff.sql.schema.TableSource;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.evolution.FlinkColumns;
import dev.skiff.storage.source.KeyAccess;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.table.WarehouseTables;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives the planner the tables and views of one query, and remembers them, so that the plan can be pointed at newer
 * snapshots for as long as their shapes stay the same.
 */
public final class KeptNames implements Namespace {
    /** The database in which a statement's query finds the rows that the statement itself has made. */
    public static final String OWN_ROWS = "$statement";

    /** What the plan scans: whatever the name stood for most recently. */
    private static final class Binding implements Relation {
        private volatile Source source;

        Binding(Source source) {
            this.source = source;
        }

        private Relation current() {
            return ((Source.Rows) source).relation();
        }

        @Override
        public String name() {
            return current().name();
        }

        @Override
        public RowType rowType() {
            return current().rowType();
        }

        @Override
        public RelationStatistics statistics(Predicate predicate, TaskContext context) {
            return current().statistics(predicate, context);
        }

        @Override
        public Optional<RelationStatistics> exactStatistics(List<Integer> columns, TaskContext context) {
            return current().exactStatistics(columns, context);
        }

        @Override
        public ScanPlan plan(ScanRequest request, TaskContext context) {
            return current().plan(request, context);
        }

        @Override
        public Optional<KeyAccess> byKey() {
            return current().byKey();
        }
    }

    private record Call(
            String database, String name, List<@Nullable Object> arguments, Map<String, @Nullable Object> options) {}

    private final Map<Reference, Binding> bindings = new LinkedHashMap<>();
    private final Map<Call, Optional<Relation>> files = new HashMap<>();

    /** For each name of a table that the query gives no database, whether that found a temporary one. */
    private final Map<String, Boolean> unqualified = new HashMap<>();

    /** The variables that the plan has as constants. */
    private final Map<String, Optional<Variables.Variable>> variables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final @Nullable Relation ownRows;
    private Execution execution;
    private boolean dependsOnRows;

    public KeptNames(Execution execution) {
        this(execution, null);
    }

    KeptNames(Execution execution, @Nullable Relation ownRows) {
        this.ownRows = ownRows;
        this.execution = execution;
    }

    /** Points the plan at what its names stand for in another run; false if it must be made anew. */
    boolean refresh(Execution next) {
        if (!next.database().equals(execution.database())
                || !next.context().settings().equals(execution.context().settings())) {
            return false;
        }
        if ((dependsOnRows || !files.isEmpty()) && (next != execution || consumesRows())) {
            // A file may have changed, and its columns with it.
            return false;
        }
        if (!findsSameOfSession(next.temporary())) {
            return false;
        }
        execution = next;
        for (Map.Entry<Reference, Binding> entry : bindings.entrySet()) {
            if (entry.getValue().source instanceof Source.Rows rows
                    && rows.reading() != null
                    && rows.reading().repeatIn(next, entry.getKey())) {
                continue;
            }
            Optional<Source> now = Sources.find(next, entry.getKey());
            if (now.isEmpty() || !sameShape(entry.getValue().source, now.get())) {
                return false;
            }
            entry.getValue().source = now.get();
        }
        return true;
    }

    private boolean findsSameOfSession(TemporaryObjects session) {
        for (Map.Entry<String, Optional<Variables.Variable>> used : variables.entrySet()) {
            if (!session.variables().find(used.getKey()).equals(used.getValue())) {
                return false;
            }
        }
        return !session.isOpen()
                || unqualified.entrySet().stream()
                        .allMatch(name -> session.has(new QualifiedName(null, name.getKey())) == name.getValue());
    }

    /** Names a temporary table, view or variable that the query uses, if it does. */
    public Optional<String> anyOfSession() {
        return Stream.concat(
                        bindings.values().stream()
                                .map(binding -> binding.source instanceof Source.Rows rows
                                        ? rows.name()
                                        : ((Source.Stored) binding.source)
                                                .view()
                                                .name())
                                .filter(TemporaryObjects::isTemporary)
                                .map(name -> "the temporary '" + name.table() + "'"),
                        variables.keySet().stream().map(name -> "the variable '" + name + "'"))
                .findFirst();
    }

    /** Whether the query calls the table function. */
    public boolean calls(String function) {
        return files.keySet().stream().anyMatch(call -> call.name().equals(function));
    }

    /** Whether the query has this name without a database. */
    public boolean hasUnqualified(String name) {
        return unqualified.keySet().stream().anyMatch(name::equalsIgnoreCase);
    }

    @Override
    public boolean isTemporary(String name) {
        return unqualified.computeIfAbsent(name, key -> execution.temporary().has(new QualifiedName(null, name)));
    }

    @Override
    public @Nullable Expression variable(String name, boolean onlyDeclared) {
        Optional<Variables.Variable> found = execution.temporary().variables().find(name);
        if (onlyDeclared && found.filter(Variables.Variable::declared).isEmpty()) {
            return null;
        }
        variables.put(name, found);
        return found.map(Variables.Variable::value).orElse(null);
    }

    private static boolean sameShape(Source before, Source now) {
        return (before instanceof Source.Rows old && now instanceof Source.Rows rows)
                ? old.name().equals(rows.name())
                        && old.primaryKey().equals(rows.primaryKey())
                        && old.relation().rowType().equals(rows.relation().rowType())
                : before.equals(now);
    }

    /** Whether the query reads the view, itself or through other views. */
    public boolean usesView(TableName name) {
        return bindings.values().stream()
                .anyMatch(binding -> binding.source instanceof Source.Stored stored
                        && stored.view().name().equals(name));
    }

    @Override
    public String currentDatabase() {
        return execution.database();
    }

    @Override
    public List<String> databases() {
        List<String> names = new ArrayList<>(execution.catalog().databases());
        names.add(InformationSchema.NAME);
        names.add(WarehouseTables.DATABASE);
        return names;
    }

    @Override
    public List<String> tables(String database) {
        if (database.equalsIgnoreCase(WarehouseTables.DATABASE)) {
            return WarehouseTables.NAMES;
        }
        return execution
                .catalog()
                .resolveDatabase(database)
                .map(execution::tablesAndViews)
                .orElse(database.equalsIgnoreCase(InformationSchema.NAME) ? InformationSchema.names() : List.of());
    }

    @Override
    public Optional<TableSource> find(String database, String name, Map<String, String> hints) {
        if (ownRows != null && database.equals(OWN_ROWS)) {
            return Optional.of(new TableSource.Table(database, name, ownRows, Set.of()));
        }
        Reference reference = new Reference(database, name, Map.copyOf(hints));
        if (!bindings.containsKey(reference)) {
            Sources.find(execution, reference).ifPresent(source -> bindings.put(reference, new Binding(source)));
        }
        return Optional.ofNullable(bindings.get(reference)).map(KeptNames::forPlanner);
    }

    @Override
    public List<String> processingTimes(String database, String table) {
        return execution
                .findTable(new QualifiedName(database, table))
                .map(found -> FlinkColumns.processingTimes(found.schema()))
                .orElse(List.of());
    }

    @Override
    public void planDependsOnRows() {
        dependsOnRows = true;
    }

    @Override
    public Set<String> tableFunctions() {
        return TableFunctions.names();
    }

    @Override
    public Optional<Relation> tableFunction(
            String database, String name, List<@Nullable Object> arguments, Map<String, @Nullable Object> options) {
        return files.computeIfAbsent(
                new Call(database, name, arguments, options),
                call -> TableFunctions.call(execution.inDatabase(database), name, arguments, options));
    }

    @Override
    public boolean consumesRows() {
        return !files.isEmpty()
                && files.values().stream().flatMap(Optional::stream).anyMatch(Relation::isConsumed);
    }

    private static TableSource forPlanner(Binding binding) {
        if (binding.source instanceof Source.Rows rows) {
            return new TableSource.Table(rows.name().database(), rows.name().table(), binding, rows.hiddenColumns());
        }
        View view = ((Source.Stored) binding.source).view();
        return new TableSource.View(
                view.name().database(),
                view.name().table(),
                () -> Views.query(view),
                view.defaultDatabase(),
                view.columnNames());
    }
}
