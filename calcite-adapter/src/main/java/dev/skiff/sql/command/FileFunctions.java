package dev.skiff.sql.command;

import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.scan.FileTables;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.source.Relation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table functions that read files. */
final class FileFunctions {
    private FileFunctions() {}

    static Relation call(
            Execution execution, String name, List<@Nullable Object> arguments, Map<String, @Nullable Object> options) {
        execution.checkFileAccess(name);
        List<?> places = arguments.size() == 1 && arguments.get(0) instanceof List<?> several ? several : arguments;
        if (arguments.size() != 1 || places.isEmpty() || !places.stream().allMatch(String.class::isInstance)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    name + " takes the path of a file, a glob or a list of those, and then options as name => value");
        }
        return FileTables.of(
                execution.userFiles(),
                places.stream().map(String.class::cast).toList(),
                FileOptions.parse(options, FileOption.Use.valueOf(name.toUpperCase(Locale.ROOT))),
                execution.guesses(),
                execution.context());
    }
}
