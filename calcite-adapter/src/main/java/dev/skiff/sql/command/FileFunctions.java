package dev.skiff.sql.command;

import dev.skiff.sql.transfer.FileTables;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.source.Relation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table functions, which read files. */
final class FileFunctions {
    private FileFunctions() {}

    static Optional<Relation> call(
            Execution execution, String name, List<@Nullable Object> arguments, Map<String, @Nullable Object> options) {
        boolean csv = name.equalsIgnoreCase("read_csv");
        if (!csv && !name.equalsIgnoreCase("read_parquet")) {
            return Optional.empty();
        }
        execution.checkFileAccess(name);
        if (arguments.size() != 1 || !(arguments.get(0) instanceof String file) || (!csv && !options.isEmpty())) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    name + " takes the path of a file, or a glob" + (csv ? ", and then options as name => value" : ""));
        }
        return Optional.of(
                csv
                        ? FileTables.csv(execution.userFiles(), file, options, execution.context())
                        : FileTables.parquet(execution.userFiles(), file, execution.context()));
    }
}
