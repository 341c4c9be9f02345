package dev.skiff.storage.schema;

/** A table's database and name, in their exact case. */
public record TableName(String database, String table) {
    public static final String BRANCH_MARK = "$branch_";

    /** The name with which SQL finds a branch of this table. */
    public TableName onBranch(String branch) {
        return branch.equals(TablePaths.MAIN_BRANCH) ? this : new TableName(database, table + BRANCH_MARK + branch);
    }

    @Override
    public String toString() {
        return database + "." + table;
    }
}
