package dev.skiff.storage.catalog;

import static dev.skiff.storage.schema.TableName.BRANCH_MARK;

import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.Optional;

/** The two parts of a name such as {@code t$branch_x}. A name without the mark stands for the main branch. */
public record BranchName(TableName table, String branch) {
    public static BranchName of(TableName name) {
        String text = name.table();
        int dollar = text.indexOf('$');
        return dollar >= 0 && text.regionMatches(true, dollar, BRANCH_MARK, 0, BRANCH_MARK.length())
                ? new BranchName(
                        new TableName(name.database(), text.substring(0, dollar)),
                        text.substring(dollar + BRANCH_MARK.length()))
                : new BranchName(name, TablePaths.MAIN_BRANCH);
    }

    Optional<TableHandle> load(Catalog catalog) {
        return Names.isFileName("branch-" + branch)
                ? catalog.load(table).map(main -> main.onBranch(branch))
                : Optional.empty();
    }
}
