package dev.skiff.sql.session;

import dev.skiff.sql.command.StatementRules;
import dev.skiff.sql.parser.Isolation;
import dev.skiff.sql.parser.OnDuplicateKey;
import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.StreamingJobs;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The settings of a session, which come from the connection's properties and from SET.
 *
 * @param memory the bytes that the session's statements may hold, within the engine's pool; 0 for all of that
 */
public record SessionSettings(
        String database, boolean readOnly, long memory, StatementRules rules, TaskContext.Settings task) {
    private static final int MAX_THREADS = 1024;
    private static final int MAX_BATCH_SIZE = 1 << 20;

    /** A setting's name and meaning. */
    public enum Key {
        DATABASE("database", "The database in which names without one are looked up."),
        READ_ONLY("readOnly", "If true, every change is refused, and nothing can switch that off."),
        FILE_ACCESS("fileAccess", "If true, SQL may read and write files outside the warehouse."),
        JDBC_ACCESS("jdbcAccess", "If true, read_jdbc may reach whatever the JDBC drivers on the class path can."),
        MEMORY(
                "memory",
                "The memory past which work spills to disk, such as 512mb, within the two fifths of the heap that all share."),
        THREADS("threads", "The most threads that one step of a statement keeps busy."),
        TEMP_DIR("tempDir", "The folder for what does not fit in memory."),
        TIME_ZONE("timeZone", "The zone in which instants are shown and read, such as Europe/Paris."),
        DIALECT(Dialect.SETTING, "Whose SQL statements are read as: skiff, spark or flink."),
        ISOLATION(
                "isolation",
                "Which commits a transaction sees: repeatable-read, or read-committed for those before each statement."),
        ON_DUPLICATE_KEY(
                "onDuplicateKey", "What an INSERT does with a primary key that the table has: upsert, or fail."),
        STOPPED_JOBS(
                StreamingJobs.SETTING,
                "The streaming jobs that have stopped, by commit user, with commas between them."),
        BATCH_SIZE("batchSize", "The number of rows that operators pass on at a time."),
        DISABLE("disable", "The fast paths to switch off, with commas between them, or all.");

        private final String spelling;
        private final String description;

        Key(String spelling, String description) {
            this.spelling = spelling;
            this.description = description;
        }

        /** Finds a key ignoring case, underscores and hyphens. */
        public static Optional<Key> find(String name) {
            String plain = name.replace("_", "").replace("-", "");
            return Arrays.stream(values())
                    .filter(key -> key.spelling.equalsIgnoreCase(plain))
                    .findFirst();
        }

        public static List<String> spellings() {
            return Arrays.stream(values()).map(Key::spelling).toList();
        }

        public String spelling() {
            return spelling;
        }

        public String description() {
            return description;
        }
    }

    public static SessionSettings defaults() {
        return new SessionSettings(
                "default",
                false,
                0,
                new StatementRules(Dialect.SKIFF, Isolation.REPEATABLE_READ, OnDuplicateKey.UPSERT),
                TaskContext.Settings.defaults());
    }

    /** The defaults, changed by those properties that are settings. The others are the caller's to judge. */
    public static SessionSettings of(Map<String, String> properties) {
        SessionSettings settings = defaults();
        for (Map.Entry<String, String> property : properties.entrySet()) {
            Optional<Key> key = Key.find(property.getKey());
            settings = key.isPresent() ? settings.with(key.get(), property.getValue()) : settings;
        }
        return settings;
    }

    /** As {@link #of(Map)}, with the number of threads that suits the store unless a property gives one. */
    public static SessionSettings of(Map<String, String> properties, int usualThreads) {
        Map<String, String> all = new HashMap<>(properties);
        all.putIfAbsent(Key.THREADS.spelling(), String.valueOf(usualThreads));
        return of(all);
    }

    SessionSettings with(Key key, String value) {
        return switch (key) {
            case DATABASE -> new SessionSettings(value, readOnly, memory, rules, task);
            case READ_ONLY -> new SessionSettings(database, flag(key, value), memory, rules, task);
            case FILE_ACCESS -> with(task.withFileAccess(flag(key, value)));
            case JDBC_ACCESS -> with(task.withJdbcAccess(flag(key, value)));
            case MEMORY -> new SessionSettings(database, readOnly, bytes(key, value), rules, task);
            case DIALECT -> with(new StatementRules(dialect(key, value), isolation(), onDuplicateKey()));
            case ISOLATION ->
                with(new StatementRules(
                        dialect(), choice(key, value, Isolation.values(), Isolation::spelling), onDuplicateKey()));
            case ON_DUPLICATE_KEY ->
                with(new StatementRules(
                        dialect(), isolation(), choice(key, value, OnDuplicateKey.values(), OnDuplicateKey::spelling)));
            case THREADS -> with(task.withThreads(count(key, value, MAX_THREADS)));
            case TEMP_DIR -> with(task.withTempDirectory(folder(key, value)));
            case TIME_ZONE -> with(task.withZone(zone(key, value)));
            case STOPPED_JOBS -> with(task.withStoppedJobs(items(value).collect(Collectors.toSet())));
            case BATCH_SIZE -> with(task.withBatchSize(count(key, value, MAX_BATCH_SIZE)));
            case DISABLE -> with(task.withDisabled(fastPaths(key, value)));
        };
    }

    /** The value as text that {@link #with} takes. */
    public String text(Key key) {
        return switch (key) {
            case DATABASE -> database;
            case READ_ONLY -> Boolean.toString(readOnly);
            case FILE_ACCESS -> Boolean.toString(fileAccess());
            case JDBC_ACCESS -> Boolean.toString(task.jdbcAccess());
            case MEMORY -> Long.toString(memory);
            case THREADS -> Integer.toString(task.threads());
            case TEMP_DIR -> task.tempDirectory().toString();
            case TIME_ZONE -> task.zone().getId();
            case DIALECT -> dialect().label();
            case ISOLATION -> isolation().spelling();
            case ON_DUPLICATE_KEY -> onDuplicateKey().spelling();
            case STOPPED_JOBS -> String.join(",", new TreeSet<>(task.stoppedJobs()));
            case BATCH_SIZE -> Integer.toString(task.batchSize());
            case DISABLE -> names(task.disabled());
        };
    }

    boolean fileAccess() {
        return task.fileAccess();
    }

    public Dialect dialect() {
        return rules.dialect();
    }

    Isolation isolation() {
        return rules.isolation();
    }

    private OnDuplicateKey onDuplicateKey() {
        return rules.onDuplicateKey();
    }

    private SessionSettings with(StatementRules newRules) {
        return new SessionSettings(database, readOnly, memory, newRules, task);
    }

    private SessionSettings with(TaskContext.Settings newTask) {
        return new SessionSettings(database, readOnly, memory, rules, newTask);
    }

    private static Dialect dialect(Key key, String value) {
        return Dialect.find(value).orElseThrow(() -> invalid(key, value, "skiff, spark or flink"));
    }

    private static <T> T choice(Key key, String value, T[] choices, Function<T, String> spelling) {
        return Arrays.stream(choices)
                .filter(choice ->
                        spelling.apply(choice).equalsIgnoreCase(value.strip().replaceAll("[ _]", "-")))
                .findFirst()
                .orElseThrow(() ->
                        invalid(key, value, Arrays.stream(choices).map(spelling).collect(Collectors.joining(" or "))));
    }

    private static boolean flag(Key key, String value) {
        if (!value.strip().matches("(?i)true|false")) {
            throw invalid(key, value, "true or false");
        }
        return Boolean.parseBoolean(value.strip());
    }

    private static long bytes(Key key, String value) {
        try {
            return new TableOptions(Map.of(key.spelling, value)).bytes(key.spelling, 0);
        } catch (SkiffException e) {
            throw invalid(key, value, "a size such as 512mb");
        }
    }

    private static int count(Key key, String value, int most) {
        int count = value.strip().matches("[0-9]{1,9}") ? Integer.parseInt(value.strip()) : 0;
        if (count < 1 || count > most) {
            throw invalid(key, value, "a whole number from 1 to " + most);
        }
        return count;
    }

    private static Path folder(Key key, String value) {
        try {
            return Path.of(value).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw invalid(key, value, "the path of a folder");
        }
    }

    private static ZoneId zone(Key key, String value) {
        try {
            return ZoneId.of(value.strip());
        } catch (DateTimeException e) {
            throw invalid(key, value, "a zone such as Europe/Paris, UTC or +08:00");
        }
    }

    private static Set<FastPath> fastPaths(Key key, String value) {
        Set<FastPath> all = EnumSet.allOf(FastPath.class);
        if (value.strip().equalsIgnoreCase("all")) {
            return all;
        }
        return items(value)
                .filter(name -> !name.equalsIgnoreCase("none"))
                .map(name -> all.stream()
                        .filter(path -> path.name().equalsIgnoreCase(name.replace('-', '_')))
                        .findFirst()
                        .orElseThrow(() -> invalid(key, name, "all, none, or some of " + names(all))))
                .collect(Collectors.toSet());
    }

    private static Stream<String> items(String list) {
        return Arrays.stream(list.split(",", -1)).map(String::strip).filter(item -> !item.isEmpty());
    }

    private static String names(Set<FastPath> paths) {
        return paths.stream()
                .sorted()
                .map(path -> path.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(","));
    }

    private static SkiffException invalid(Key key, String value, String expected) {
        return new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                "The setting " + key.spelling + " must be " + expected + ", not '" + value + "'");
    }
}
