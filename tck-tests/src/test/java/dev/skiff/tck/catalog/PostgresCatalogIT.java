package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.storage.Servers;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server is Debian's, or else the one on the PATH. */
class PostgresCatalogIT extends DatabaseChecks {
    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        // PostgreSQL refuses to run as root.
        home.toFile().setWritable(true, false);
        home.toFile().setExecutable(true, false);
        Path password = Files.writeString(home.resolve("password"), PASSWORD);
        String data = home.resolve("data").toString();
        run(home, command("initdb", "-D", data, "-N", "-U", USER, "-A", "scram-sha-256", "--pwfile=" + password));
        port = Servers.freePort();
        uri = "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
        servers = new Servers(home);
        servers.start(
                        "postgres",
                        command("postgres", "-D", data, "-F", "-h", "127.0.0.1", "-k", "", "-p", "" + port),
                        DatabaseChecks::database)
                .close();
        startPaimon(home);
    }

    @Test
    void readJdbcKeepsATableInStep(@TempDir Path warehouse) throws Exception {
        Logger driverLog = Logger.getLogger("org.postgresql.Driver");
        ByteArrayOutputStream logged = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(logged, new SimpleFormatter());
        handler.setLevel(Level.ALL);
        driverLog.setLevel(Level.ALL);
        driverLog.addHandler(handler);
        try (SourceDatabase source = new SourceDatabase(warehouse)) {
            source.checkACopyStaysInStep("generate_series(1, 20000) seq");
            source.checkStreamsInASmallHeap("SELECT repeat('x', 100000) v FROM generate_series(1, 4000)");
            source.checkATimeoutStopsTheServer(
                    "SELECT pg_sleep(600)::text v",
                    "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'");
            source.checkAWrongPasswordIsNotShown();
            source.onServer("CREATE SEQUENCE counter");
            source.checkRefused("SELECT nextval('counter')", "read-only");
        } finally {
            driverLog.removeHandler(handler);
            driverLog.setLevel(null);
            handler.close();
        }
        assertThat(logged.toString(StandardCharsets.UTF_8)).contains(uri).doesNotContain(PASSWORD);
    }

    @Test
    void readJdbcLosesNoValueAndNoRow(@TempDir Path warehouse) throws Exception {
        try (SourceDatabase source = new SourceDatabase(warehouse)) {
            source.onServer("CREATE TYPE mood AS ENUM ('sad', 'happy')", """
                    CREATE TABLE kinds AS SELECT true a, 1::int2 b, 1.0 / 4 c, 1.2345678::real d, 'ab'::char(4) e,
                        DATE '1500-01-02' f, TIMESTAMP '2026-03-29 02:30:00.123456' g, TIMESTAMPTZ '2026-01-01 08:00+08' h,
                        TIME '01:02:03.000004' i, 12.5::money j, B'101' k, ARRAY[1, NULL]::int2[] l, '{"a": 1}'::jsonb m,
                        'sad'::mood n, 'It''s'::text COLLATE "und-x-icu" o""");
            assertThat(source.typesAndValues("kinds"))
                    .containsExactly(
                            "BOOLEAN | true",
                            "SMALLINT | 1",
                            "DECIMAL(38, 18) | 0.250000000000000000",
                            "FLOAT | 1.2345678",
                            "CHAR(4) | ab",
                            "DATE | 1500-01-02",
                            "TIMESTAMP(6) | 2026-03-29 02:30:00.123456",
                            "TIMESTAMP(6) WITH LOCAL TIME ZONE | 2026-01-01 00:00:00+00",
                            "TIME(6) | 01:02:03.000004",
                            "DECIMAL(38, 18) | 12.500000000000000000",
                            "STRING | 101",
                            "ARRAY<SMALLINT> | [1, NULL]",
                            "STRING | {\"a\": 1}",
                            "STRING | sad",
                            "STRING | It's");
            source.onServer("ALTER TABLE kinds DROP i");
            source.checkConditions(
                    "kinds",
                    List.of(
                            "a = true AND b IN (1, 2)",
                            "c = 0.25 OR b IS NULL",
                            "f < DATE '1500-01-03'",
                            "g = TIMESTAMP '2026-03-29 02:30:00.123456'",
                            "h = CAST('2026-01-01 00:00:00' AS TIMESTAMP_LTZ)",
                            "o IN ('It''s', 'x')"),
                    List.of("o < 'a'", "o <> 'it''s'", "n > 'happy'", "n IN ('sad', 'none')", "e = 'ab'", "d > 1"));
            source.checkRefused("SELECT 1e-19 tiny", "'tiny'", "DECIMAL(38, 18)");
            source.checkRefused("SELECT 'NaN'::numeric n", "'n'", "NaN");
            source.checkRefused("SELECT 'infinity'::timestamptz t", "'t'", "infinity");
            source.checkRefused("SELECT TIME '24:00' t", "'t'", "24:00");
            source.checkRefused("SELECT ARRAY[['a']] a", "'a'", "{{a}}");
            source.checkRefused("missing", "\"missing\" does not exist");
        }
    }

    private static List<String> command(String program, String... arguments) {
        List<String> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
        }
        command.add(Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                .flatMap(Stream::of)
                .map(version -> new File(version, "bin/" + program))
                .filter(File::canExecute)
                .map(File::getPath)
                .findFirst()
                .orElse(program));
        command.addAll(List.of(arguments));
        return command;
    }
}
