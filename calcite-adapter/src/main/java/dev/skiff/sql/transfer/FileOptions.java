package dev.skiff.sql.transfer;

import dev.skiff.sql.transfer.FileOption.Use;
import dev.skiff.storage.codec.StreamCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableOptions;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The options of a load or an export. One that is null is left to the file: it is found out, or reported as ambiguous.
 *
 * @param byPosition whether a header is passed over, whatever names it has
 * @param skipLines the lines before the header or, without one, before the data
 * @param nullStrings the spellings of NULL besides the empty field
 * @param filename the name of the column for the file's path, if there is to be one
 */
public record FileOptions(
        Use use,
        Set<FileOption> given,
        @Nullable String format,
        @Nullable StreamCodec compression,
        @Nullable Character delimiter,
        CsvMarks marks,
        @Nullable Boolean header,
        boolean byPosition,
        @Nullable Integer skipLines,
        Charset encoding,
        List<String> nullStrings,
        boolean emptyAsNull,
        boolean ignoreExtraColumns,
        @Nullable DatePattern dateFormat,
        @Nullable Character decimalSeparator,
        boolean allText,
        boolean spreadsheet,
        int maxRecordSize,
        boolean unionByName,
        boolean hivePartitioning,
        @Nullable String filename) {
    private static final int DEFAULT_MAX_RECORD_SIZE = 4 << 20;
    private static final int LARGEST_RECORD_SIZE = 1 << 30;

    public FileOptions {
        if (delimiter != null && marks.contains(delimiter)) {
            throw refusal(FileOption.DELIMITER, "cannot also be the quote, the escape or the mark of a comment");
        }
        for (FileOption typing : List.of(FileOption.DATE_FORMAT, FileOption.DECIMAL_SEPARATOR)) {
            if (allText && given.contains(typing)) {
                throw refusal(typing, "has no effect beside 'all-text'; leave one of them out");
            }
        }
    }

    /** Each value is a scalar, but 'null-string' may have a list of them. */
    public static FileOptions parse(Map<String, ? extends @Nullable Object> written, Use use) {
        Set<FileOption> given = EnumSet.noneOf(FileOption.class);
        Map<String, String> values = new HashMap<>();
        List<String> nullStrings = List.of();
        for (Map.Entry<String, ? extends @Nullable Object> entry : written.entrySet()) {
            FileOption option = FileOption.named(entry.getKey());
            Object value = entry.getValue();
            if (!given.add(option)) {
                throw refusal(option, "is given twice");
            } else if (option == FileOption.NULL_STRING && value instanceof List<?> several) {
                nullStrings = several.stream().map(one -> text(option, one)).toList();
            } else if (option == FileOption.NULL_STRING) {
                nullStrings = List.of(text(option, value));
            } else {
                values.put(option.key(), text(option, value));
            }
        }
        TableOptions typed = new TableOptions(values);
        if (typed.integer("skip-lines", 0) < 0) {
            throw typed.invalid("skip-lines", "at least 0");
        }
        long maxRecordSize = typed.bytes("max-record-size", DEFAULT_MAX_RECORD_SIZE);
        if (maxRecordSize < 1 || maxRecordSize > LARGEST_RECORD_SIZE) {
            throw typed.invalid("max-record-size", "between 1 byte and 1 gb");
        }
        return new FileOptions(
                use,
                given,
                values.get("format"),
                compression(typed),
                delimiter(typed),
                CsvMarks.of(typed),
                typed.has("header") ? typed.flag("header") : null,
                typed.flag("by-position"),
                typed.integer("skip-lines").orElse(null),
                charset(typed, use),
                nullStrings.stream().filter(mark -> !mark.isEmpty()).toList(),
                typed.flag("empty-as-null"),
                typed.flag("ignore-extra-columns"),
                typed.string("date-format")
                        .map(pattern -> new DatePattern(pattern, use))
                        .orElse(null),
                typed.has("decimal-separator")
                        ? typed.choice("decimal-separator", List.of(".", ",")).charAt(0)
                        : null,
                typed.flag("all-text"),
                typed.flag("spreadsheet"),
                (int) maxRecordSize,
                typed.flag("union-by-name", use == Use.LOAD),
                typed.flag("hive-partitioning"),
                filename(typed));
    }

    /** Refuses an option that has an effect on none of the files. */
    public void checkApplyTo(List<UserFile> files) {
        List<FileKind> kinds =
                files.stream().map(file -> FileKind.of(file, this)).distinct().toList();
        for (FileOption option : given) {
            if (!kinds.isEmpty() && kinds.stream().noneMatch(kind -> option.appliesTo(kind, use))) {
                throw refusal(
                        option, "has no effect on " + use + " with the format " + kinds.get(0) + "; leave it out");
            }
        }
    }

    public StreamCodec codecOf(UserFile file) {
        return compression == null ? file.codec() : compression;
    }

    /** Whether a string of JSON stands for NULL. */
    public boolean meansNull(String text) {
        return text.isEmpty() ? emptyAsNull : nullStrings.contains(text);
    }

    public boolean hasDecimalComma() {
        return decimalSeparator != null && decimalSeparator == ',';
    }

    public static SkiffException refusal(FileOption option, String problem) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, "The option '" + option.key() + "' " + problem);
    }

    private static String text(FileOption option, @Nullable Object value) {
        if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
            throw refusal(option, "must be a string, a number or a boolean, not " + (value == null ? "NULL" : value));
        }
        return value.toString();
    }

    private static @Nullable String filename(TableOptions values) {
        String name = values.asMap().getOrDefault("filename", "false");
        if (name.matches("(?i)true|false")) {
            return Boolean.parseBoolean(name) ? "filename" : null;
        } else if (name.matches("\\s*|\\d+")) {
            throw values.invalid("filename", "true, false or the name of a column");
        }
        return name;
    }

    private static @Nullable StreamCodec compression(TableOptions values) {
        return values.has("compression") ? values.choice("compression", StreamCodec.NONE) : null;
    }

    private static @Nullable Character delimiter(TableOptions values) {
        boolean tabbed = values.string("format", "").equalsIgnoreCase("tsv");
        if (!values.has("delimiter") && !tabbed) {
            return null;
        }
        String delimiter = values.string("delimiter", "\t").replaceFirst("^(\\\\t|tab)$", "\t");
        if (delimiter.length() != 1 || !delimiter.matches("[^\\r\\n]")) {
            throw values.invalid("delimiter", "one character");
        }
        return delimiter.charAt(0);
    }

    private static Charset charset(TableOptions values, Use use) {
        Charset charset;
        try {
            charset = values.string("encoding").map(Charset::forName).orElse(StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw values.invalid("encoding", "a character set such as UTF-8, UTF-16, windows-1252 or GBK");
        }
        if (use == Use.EXPORT && !charset.canEncode()) {
            throw values.invalid("encoding", "a character set that Java can write");
        }
        return charset;
    }
}
