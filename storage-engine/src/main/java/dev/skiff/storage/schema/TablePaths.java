package dev.skiff.storage.schema;

import dev.skiff.storage.fs.Location;
import java.util.List;

/** The folders of one branch of a table. Data files, manifests and index files are shared by all its branches. */
public record TablePaths(Location root, String branch) {
    public static final String MAIN_BRANCH = "main";
    public static final String DATABASE_SUFFIX = ".db";

    /** The folders that say what a table is and was. The files in all others have names that never come again. */
    public static final List<String> HISTORY_FOLDERS =
            List.of("schema", "snapshot", "changelog", "tag", "consumer", "branch", ".dropped", ".ledger");

    public TablePaths(Location root) {
        this(root, MAIN_BRANCH);
    }

    public boolean isMain() {
        return branch.equals(MAIN_BRANCH);
    }

    /** Whether the location is one of the table's {@link #HISTORY_FOLDERS}, or lies in one. */
    public boolean isHistory(Location location) {
        return HISTORY_FOLDERS.stream().anyMatch(name -> (location + "/").startsWith(root.resolve(name) + "/"));
    }

    /** The folder that holds this branch's schemas, snapshots, tags and consumers. */
    public Location branchRoot() {
        return isMain() ? root : branches().file(branch);
    }

    public NamedFiles branches() {
        return new NamedFiles(root.resolve("branch"), "branch-");
    }

    public NumberedFiles schemas() {
        return new NumberedFiles(branchRoot().resolve("schema"), "schema-");
    }

    public NumberedFiles snapshots() {
        return new NumberedFiles(branchRoot().resolve("snapshot"), "snapshot-");
    }

    /** Expired snapshots whose changelog is still kept. */
    public NumberedFiles changelogs() {
        return new NumberedFiles(branchRoot().resolve("changelog"), "changelog-");
    }

    public NamedFiles tags() {
        return new NamedFiles(branchRoot().resolve("tag"), "tag-");
    }

    public NamedFiles consumers() {
        return new NamedFiles(branchRoot().resolve("consumer"), "consumer-");
    }

    public Location ledgerFolder() {
        return root.resolve(".ledger");
    }

    public Location manifestFolder() {
        return root.resolve("manifest");
    }

    public Location indexFolder() {
        return root.resolve("index");
    }

    public Location statisticsFolder() {
        return root.resolve("statistics");
    }

    /** Where data and index files lie. Keep the result for a scan or a write: it remembers the partitions' folders. */
    public DataPaths data(TableSchema schema) {
        return new DataPaths(this, schema);
    }
}
