package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Effort;
import dev.skiff.tck.interop.ReadableHistory.Kind;
import dev.skiff.tck.interop.ReadableHistory.Part;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.operation.LocalOrphanFilesClean;
import org.apache.paimon.options.ExpireConfig;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.tag.Tag;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random histories in which Paimon and Skiff take turns at every procedure, on every branch. After each of Skiff's steps, all
 * that Paimon could read before and that the step was not to remove has the same rows, and all that is new can be read.
 * Paimon's own steps are not judged: its upkeep knows neither other branches nor files that come back.
 */
class UpkeepByTurnsTest extends SharedWarehouse {
    private static final String KEYED = "'primary-key' = 'p,k', 'bucket' = '1', ";
    private static final String EXPIRING = "'snapshot.num-retained.min' = '2', 'snapshot.num-retained.max' = '4'";
    private static final List<String> TABLES = List.of(
            "'file-index.bloom-filter.columns' = 'k', 'file-index.in-manifest-threshold' = '1 b'",
            KEYED + "'deletion-vectors.enabled' = 'true'",
            KEYED + "'changelog-producer' = 'input', 'changelog.num-retained.max' = '7', " + EXPIRING,
            "'data-file.external-paths' = 'EXTERNAL', 'data-file.external-paths.strategy' = 'round-robin'",
            KEYED + "'num-sorted-run.compaction-trigger' = '2', 'changelog.num-retained.max' = '7', " + EXPIRING,
            "'deletion-vectors.enabled' = 'true', " + EXPIRING);

    private enum Step {
        INSERT,
        OVERWRITE,
        DELETE,
        COMPACT,
        ADD_COLUMN,
        TAG,
        REPLACE_TAG,
        RENAME_TAG,
        DELETE_TAG,
        BRANCH,
        RENAME_BRANCH,
        MERGE_BRANCH,
        COMPACT_MANIFEST,
        MAINTAIN,
        DELETE_BRANCH,
        FAST_FORWARD,
        ROLLBACK,
        ROLLBACK_AS_LATEST,
        EXPIRE,
        EXPIRE_CHANGELOGS,
        REMOVE_ORPHANS
    }

    /** Those that the others need, or that are the most intricate, come more often. */
    private static final List<Step> LIKELY = List.of(
            Step.INSERT,
            Step.INSERT,
            Step.INSERT,
            Step.OVERWRITE,
            Step.TAG,
            Step.BRANCH,
            Step.FAST_FORWARD,
            Step.EXPIRE);

    /** One step on a branch, with the snapshot and the tag that it may use. */
    private record Turn(Step step, String table, String name, Part snapshot, Optional<Part> tag, int number) {
        String branch() {
            return table.substring(table.indexOf('_') + 1);
        }

        @Override
        public String toString() {
            return number + ": " + step + " " + table + " " + snapshot.id() + " "
                    + tag.map(Part::tag).orElse("-");
        }

        boolean isPossible() {
            return switch (step) {
                case REPLACE_TAG, RENAME_TAG, DELETE_TAG -> tag.isPresent();
                case BRANCH -> tag.isPresent() && table.equals("t");
                case RENAME_BRANCH, MERGE_BRANCH, DELETE_BRANCH, FAST_FORWARD -> !table.equals("t");
                default -> true;
            };
        }
    }

    private final List<String> log = new ArrayList<>();
    private Random random;
    private boolean expiresAfterCommit;

    static IntStream seeds() {
        return IntStream.range(Integer.getInteger("firstSeed", 0), Integer.getInteger("seeds", Effort.of(4, 300)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void whatWasReadableStaysSo(int seed) throws Exception {
        random = new Random(seed);
        String options = TABLES.get(seed % TABLES.size()).replace("EXTERNAL", "file:" + folder.resolve("external"));
        expiresAfterCommit = options.contains(EXPIRING);
        skiff.execute(
                "CREATE TABLE t (p INT, k INT, v INT) PARTITIONED BY (p) WITH ('manifest.merge-min-count' = '3', "
                        + options + ")",
                "INSERT INTO t VALUES (0, 0, 0), (0, 1, 0), (1, 1, 0)",
                "CALL sys.create_tag('default.t', 'start')",
                "CALL sys.create_branch('default.t', 'first', 'start')");
        ReadableHistory now = ReadableHistory.of(paimon);
        for (int number = 1; number <= Effort.of(30, 60); number++) {
            Turn turn = choose(now, number);
            if (turn.step != Step.DELETE && turn.step != Step.MAINTAIN && random.nextInt(5) < 2) {
                log.add("Paimon " + turn);
                byPaimon(turn);
                now = withoutDamage(ReadableHistory.of(paimon));
                if (now.rows().get(now.latest("t")).isEmpty()) {
                    return;
                }
            } else {
                log.add("Skiff " + turn);
                now = judge(turn, now);
            }
        }
    }

    private Turn choose(ReadableHistory history, int number) throws Exception {
        while (true) {
            String table = random.nextInt(3) == 0 ? "t" : any(ReadableHistory.tables(paimon));
            List<Part> tags = history.parts(table, Kind.TAG);
            Turn turn = new Turn(
                    random.nextInt(3) == 0 ? any(LIKELY) : any(List.of(Step.values())),
                    table,
                    "n" + number,
                    any(history.parts(table, Kind.SNAPSHOT).stream()
                            .filter(part -> history.rows().get(part).isPresent())
                            .toList()),
                    tags.isEmpty() ? Optional.empty() : Optional.of(any(tags)),
                    number);
            if (turn.isPossible()) {
                return turn;
            }
        }
    }

    private ReadableHistory judge(Turn turn, ReadableHistory before) throws Exception {
        boolean done = true;
        try {
            skiff.execute(sql(turn));
        } catch (SQLException e) {
            // Upkeep stops at damage that Paimon has done, and a tag of another line is no place to roll back to.
            done = false;
            if (before.broken().isEmpty()
                    && !e.getMessage().matches(".*(VERSION AS OF|holds another snapshot|Cannot merge).*")) {
                throw new AssertionError(e.getMessage() + " after " + log, e);
            }
        }
        ReadableHistory after = ReadableHistory.of(paimon);
        String story = log.toString();
        Predicate<Part> mayGo = mayGo(turn);
        before.rows().forEach((part, rows) -> {
            if (rows.isPresent() && (after.rows().containsKey(part) || !mayGo.test(part))) {
                assertThat(after.rows().get(part))
                        .as("%s after %s", part, story)
                        .isEqualTo(rows);
            }
        });
        if (before.broken().isEmpty()) {
            assertThat(after.broken()).as(story).isEmpty();
        }
        if (done && turn.step == Step.ROLLBACK) {
            assertThat(after.rows().get(after.latest(turn.table)))
                    .as(story)
                    .isEqualTo(before.rows().get(goal(turn)));
        }
        if (done && turn.step == Step.ROLLBACK_AS_LATEST) {
            // The rows are now read with today's columns.
            assertThat(skiff.query("SELECT p, k, v FROM `" + turn.table + "`"))
                    .as(story)
                    .containsExactlyInAnyOrderElementsOf(before.rows().get(goal(turn)).orElseThrow().stream()
                            .map(row -> row.replaceFirst("^(\\S+ \\| \\S+ \\| \\S+).*", "$1"))
                            .toList());
        }
        if (done && turn.step == Step.MERGE_BRANCH) {
            assertThat(agreedRows("t")).as(story).containsAll(agreedRows(turn.table));
        }
        if (done && turn.step == Step.RENAME_BRANCH) {
            assertThat(after.rows().get(after.latest("t$branch_" + turn.name)))
                    .as(story)
                    .isEqualTo(before.rows().get(before.latest(turn.table)));
        }
        if (done && turn.step == Step.FAST_FORWARD) {
            assertThat(agreedRows("t")).as(story).isEqualTo(agreedRows(turn.table));
            List<String> taken =
                    before.parts("t", Kind.TAG).stream().map(Part::tag).toList();
            for (Part tag : before.parts(turn.table, Kind.TAG)) {
                String query = "SELECT p, k, v FROM `%s` VERSION AS OF '" + tag.tag() + "' ORDER BY p, k, v";
                if (!taken.contains(tag.tag())) {
                    assertThat(skiff.query(query.formatted("t")))
                            .as(story)
                            .isEqualTo(skiff.query(query.formatted(turn.table)));
                }
            }
        }
        return after;
    }

    private Predicate<Part> mayGo(Turn turn) {
        Predicate<Part> here = part -> part.table().equals(turn.table);
        Predicate<Part> history = here.and(part -> part.kind() != Kind.TAG);
        return switch (turn.step) {
            case INSERT, OVERWRITE, DELETE, COMPACT, MAINTAIN -> history.and(part -> expiresAfterCommit);
            case EXPIRE -> history;
            case EXPIRE_CHANGELOGS -> here.and(part -> part.kind() == Kind.CHANGES);
            case REPLACE_TAG, RENAME_TAG, DELETE_TAG -> turn.tag.orElseThrow()::equals;
            case RENAME_BRANCH, DELETE_BRANCH -> here;
            case ROLLBACK -> here.and(part -> part.id() > goal(turn).id());
            default -> part -> false;
        };
    }

    private static Part goal(Turn turn) {
        return turn.tag.filter(tag -> turn.number % 2 == 0).orElse(turn.snapshot);
    }

    private String sql(Turn turn) throws Exception {
        String table = "`" + turn.table + "`";
        String call = "CALL sys.%s(`table` => 'default." + turn.table + "'%s)";
        String tag = ", tag => '" + turn.tag.map(Part::tag).orElse("") + "'";
        return switch (turn.step) {
            case INSERT, OVERWRITE ->
                (turn.step == Step.INSERT ? "INSERT INTO " : "INSERT OVERWRITE ") + table + " VALUES ("
                        + String.join(
                                ", ", row(turn).stream().map(String::valueOf).toList()) + ")";
            case DELETE -> "DELETE FROM " + table + " WHERE k = " + random.nextInt(4);
            case COMPACT -> call.formatted("compact", "");
            case ADD_COLUMN -> "ALTER TABLE " + table + " ADD " + turn.name + " INT";
            case TAG ->
                call.formatted("create_tag", ", tag => '" + turn.name + "', snapshot_id => " + turn.snapshot.id());
            case DELETE_TAG -> call.formatted("delete_tag", tag);
            case BRANCH -> call.formatted("create_branch", ", branch => '" + turn.name + "'" + tag);
            case DELETE_BRANCH -> "CALL sys.delete_branch('default.t', '" + turn.branch() + "')";
            case FAST_FORWARD -> "CALL sys.fast_forward('default.t', '" + turn.branch() + "')";
            case ROLLBACK, ROLLBACK_AS_LATEST ->
                call.formatted(
                        turn.step == Step.ROLLBACK ? "rollback_to" : "rollback_to_as_latest",
                        goal(turn).kind() == Kind.TAG ? tag : ", snapshot_id => " + turn.snapshot.id());
            case EXPIRE ->
                call.formatted(
                        "expire_snapshots", ", retain_min => " + (1 + random.nextInt(3)) + ", older_than => " + now());
            case REMOVE_ORPHANS -> call.formatted("remove_orphan_files", ", older_than => " + now());
            case EXPIRE_CHANGELOGS -> call.formatted("expire_changelogs", ", retain_max => " + (1 + random.nextInt(5)));
            case REPLACE_TAG -> call.formatted("replace_tag", tag + ", snapshot_id => " + turn.snapshot.id());
            case RENAME_TAG -> call.formatted("rename_tag", tag + ", target_tag => '" + turn.name + "'");
            case RENAME_BRANCH -> "CALL sys.rename_branch('default.t', '" + turn.branch() + "', '" + turn.name + "')";
            case MERGE_BRANCH -> "CALL sys.merge_branch('default.t', '" + turn.branch() + "')";
            case COMPACT_MANIFEST -> call.formatted("compact_manifest", "");
            case MAINTAIN -> call.formatted("maintain", "");
        };
    }

    private void byPaimon(Turn turn) throws Exception {
        FileStoreTable table = (FileStoreTable) paimon.table(turn.table);
        int kept = 1 + random.nextInt(3);
        ExpireConfig.Builder expiry = ExpireConfig.builder()
                .snapshotRetainMin(1)
                .snapshotRetainMax(kept)
                .changelogRetainMin(1)
                .changelogRetainMax(table.coreOptions().changelogLifecycleDecoupled() ? kept + 2 : kept)
                .changelogTimeRetain(Duration.ofHours(1));
        try {
            switch (turn.step) {
                case INSERT, OVERWRITE, COMPACT -> write(table, turn);
                case ADD_COLUMN ->
                    table.schemaManager().commitChanges(SchemaChange.addColumn(turn.name, DataTypes.INT()));
                case TAG -> table.createTag(turn.name, turn.snapshot.id());
                case REPLACE_TAG -> table.replaceTag(turn.tag.orElseThrow().tag(), turn.snapshot.id(), null);
                case RENAME_TAG -> table.renameTag(turn.tag.orElseThrow().tag(), turn.name);
                case RENAME_BRANCH -> paimon.table("t").renameBranch(turn.branch(), turn.name);
                case MERGE_BRANCH -> paimon.table("t").mergeBranch(turn.branch(), "main");
                case COMPACT_MANIFEST -> {
                    try (TableCommitImpl commit = table.newCommit(turn.name)) {
                        commit.compactManifests();
                    }
                }
                case DELETE_TAG -> table.deleteTag(turn.tag.orElseThrow().tag());
                case BRANCH ->
                    table.createBranch(turn.name, turn.tag.orElseThrow().tag());
                case DELETE_BRANCH -> paimon.table("t").deleteBranch(turn.branch());
                case FAST_FORWARD -> paimon.table("t").fastForward(turn.branch());
                case ROLLBACK -> table.rollbackTo(turn.snapshot.id());
                case ROLLBACK_AS_LATEST -> {
                    try (TableCommitImpl commit = table.newCommit(turn.name)) {
                        commit.rollbackToAsLatest(Tag.fromSnapshotAndTagTtl(
                                table.snapshot(turn.snapshot.id()), Duration.ZERO, LocalDateTime.MIN));
                    }
                }
                case EXPIRE -> table.newExpireSnapshots().config(expiry.build()).expire();
                case EXPIRE_CHANGELOGS ->
                    table.newExpireChangelog().config(expiry.build()).expire();
                default ->
                    new LocalOrphanFilesClean((FileStoreTable) paimon.table("t"), System.currentTimeMillis()).clean();
            }
        } catch (RuntimeException e) {
            // It stumbles over the gaps and the missing files that its own procedures leave.
            log.add("failed: " + e);
        }
    }

    private void write(FileStoreTable table, Turn turn) throws Exception {
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        if (turn.step == Step.OVERWRITE) {
            builder.withOverwrite(Map.of());
        }
        try (IOManager scratch = IOManager.create(folder.toString());
                BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            write.withIOManager(scratch);
            if (turn.step == Step.COMPACT && !table.primaryKeys().isEmpty()) {
                for (BinaryRow partition : table.newSnapshotReader().partitions()) {
                    write.compact(partition, 0, true);
                }
            } else {
                write.write(GenericRow.of(row(turn).toArray()));
            }
            commit.commit(write.prepareCommit());
        }
    }

    /** Takes away the branches and tags that Paimon has broken, as their users would. Broken snapshots stay until they expire. */
    private ReadableHistory withoutDamage(ReadableHistory history) throws Exception {
        for (Part part : history.broken()) {
            FileStoreTable main = (FileStoreTable) paimon.table("t");
            FileStoreTable table = ReadableHistory.tables(paimon).contains(part.table())
                    ? (FileStoreTable) paimon.table(part.table())
                    : null;
            if (table != null && part.kind() == Kind.TAG) {
                table.fileIO().deleteQuietly(table.tagManager().tagPath(part.tag()));
            } else if (table != null && !part.table().equals("t") && part.equals(history.latest(part.table()))) {
                main.deleteBranch(table.coreOptions().branch());
            }
        }
        return history.broken().isEmpty() ? history : ReadableHistory.of(paimon);
    }

    private List<Integer> row(Turn turn) throws Exception {
        List<Integer> row = new ArrayList<>(List.of(random.nextInt(2), random.nextInt(4)));
        while (row.size() < paimon.table(turn.table).rowType().getFieldCount()) {
            row.add(100 * turn.number + row.size());
        }
        return row;
    }

    private static String now() {
        return "'" + LocalDateTime.now(ZoneId.systemDefault()).toString().replace('T', ' ') + "'";
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
