package dev.skiff.storage.option;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every declared option, by subject and by key. */
public final class KnownOptions {
    public static final List<Subject> SUBJECTS = List.of(
            LayoutOptions.SUBJECT,
            MergingOptions.SUBJECT,
            ReadingOptions.SUBJECT,
            StreamingOptions.SUBJECT,
            CommitOptions.SUBJECT,
            CompactionOptions.SUBJECT,
            RetentionOptions.SUBJECT,
            DataFileOptions.SUBJECT,
            ParquetAvroOptions.SUBJECT,
            OrcOptions.SUBJECT,
            IndexOptions.SUBJECT,
            ColumnKindOptions.SUBJECT,
            OutsideOptions.SUBJECT,
            EngineOptions.SUBJECT,
            RetiredOptions.SUBJECT);

    private static final List<Option> ALL = new ArrayList<>();
    private static final List<Option> PATTERNS = new ArrayList<>();
    private static final Map<String, Option> BY_NAME = new HashMap<>();

    static {
        for (Subject subject : SUBJECTS) {
            ALL.addAll(subject.options());
        }
        for (Option option : ALL) {
            if (option.isPattern()) {
                PATTERNS.add(option);
            } else {
                BY_NAME.put(option.key(), option);
            }
            // A few options of Paimon fall back on another one, which keeps its own meaning.
            for (String name : option.olderNames()) {
                BY_NAME.putIfAbsent(name, option);
            }
        }
    }

    private KnownOptions() {}

    public static List<Option> all() {
        return List.copyOf(ALL);
    }

    /** The option that has this key or had it, or else the first pattern that it fits. */
    public static Optional<Option> find(String key) {
        Option named = BY_NAME.get(key);
        if (named != null) {
            return Optional.of(named);
        }
        for (Option pattern : PATTERNS) {
            if (pattern.matches(key)) {
                return Optional.of(pattern);
            }
        }
        return Optional.empty();
    }

    /** The names that the option with this key had before. */
    public static List<String> olderNames(String key) {
        Option option = BY_NAME.get(key);
        return option != null && option.key().equals(key) ? option.olderNames() : List.of();
    }

    /** Today's name for a key; any other key as it is. */
    public static String currentName(String key) {
        Option option = BY_NAME.get(key);
        return option == null ? key : option.key();
    }
}
