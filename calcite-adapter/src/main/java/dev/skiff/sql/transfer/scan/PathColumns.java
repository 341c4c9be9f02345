package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.sql.transfer.convert.ColumnMatch;
import dev.skiff.sql.transfer.convert.FolderValues;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The columns that come from a file's path, if the options ask: first those of folders such as {@code dt=2026-09-01}, then its name. */
record PathColumns(RowType columns, Map<UserFile, List<@Nullable Object>> values) {
    private static final List<DataType> FOLDER_TYPES = List.of(SimpleType.BIGINT, SimpleType.DATE);

    /** A folder with the name of a column that the files have adds none. */
    static PathColumns of(List<UserFile> files, RowType stored, FileOptions options) {
        Map<UserFile, List<@Nullable Object>> values = new LinkedHashMap<>();
        files.forEach(file -> values.put(file, new ArrayList<>()));
        List<Field> fields = new ArrayList<>();
        for (String name : options.hivePartitioning() ? folderNames(files, stored) : List.<String>of()) {
            Map<UserFile, String> texts = new HashMap<>();
            RowType column = RowType.of(new Field(name, StringType.STRING));
            files.forEach(file -> texts.put(
                    file, FolderValues.forColumns(file, column, options).get(0)));
            DataType type = typeOf(
                    texts.values().stream().filter(Objects::nonNull).distinct().toList());
            fields.add(new Field(name, type));
            values.forEach((file, row) -> {
                String text = texts.get(file);
                row.add(text == null ? null : Casts.nearest(text, StringType.STRING, type));
            });
        }
        String filename = options.filename();
        if (filename != null) {
            if (ColumnMatch.find(stored, filename) >= 0 || ColumnMatch.find(new RowType(fields), filename) >= 0) {
                throw FileOptions.refusal(
                        FileOption.FILENAME,
                        "would add a second column '" + filename
                                + "'; give it another name, as in filename => 'source'");
            }
            fields.add(new Field(filename, StringType.STRING));
            values.forEach((file, row) -> row.add(file.toString()));
        }
        return new PathColumns(new RowType(fields), values);
    }

    @Nullable
    Object value(UserFile file, int column) {
        return Objects.requireNonNull(values.get(file)).get(column);
    }

    boolean mayMatch(UserFile file, Predicate predicate) {
        Match match = Match.of(predicate, field -> {
            int column = columns.indexOf(field.name());
            return column < 0 ? ColumnBounds.UNKNOWN : ColumnBounds.exactly(value(file, column));
        });
        return match != Match.NONE;
    }

    private static List<String> folderNames(List<UserFile> files, RowType stored) {
        Set<String> known = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return files.stream()
                .flatMap(file -> FolderValues.of(file).keySet().stream())
                .filter(name -> known.add(name) && ColumnMatch.find(stored, name) < 0)
                .toList();
    }

    /** A type that spells each value as its folder does, so that 01 stays text. */
    private static DataType typeOf(List<String> texts) {
        return FOLDER_TYPES.stream()
                .filter(type -> !texts.isEmpty()
                        && texts.stream().allMatch(text -> Casts.exactly(text, StringType.STRING, type) != null))
                .findFirst()
                .orElse(StringType.STRING);
    }
}
