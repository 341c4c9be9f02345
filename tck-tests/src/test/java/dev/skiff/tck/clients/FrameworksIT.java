package dev.skiff.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.engines.EngineProgram;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Applications that have a framework, the jar and the URL. Each runs more than once on one warehouse, in a new JVM each time. */
class FrameworksIT {
    private static final String FLYWAY_SCRIPTS = "src/test/resources/migrations/flyway";
    private static final String CHANGELOG = "migrations/changelog.xml";

    @TempDir
    private Path folder;

    private Skiff skiff;
    private String program;
    private String classPath;

    @BeforeEach
    void connect() throws SQLException {
        skiff = Skiff.open(folder.resolve("lake"));
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    @Test
    void hibernateCreatesUpdatesAndValidates() throws Exception {
        compile("HibernateApp");
        JavaProcess created = succeed("create", "1");
        assertThat(created.out()).isEqualTo(hibernateFinds(1, "12.50"));
        assertThat(created.err()).contains("unique key (name) of Customer is not enforced");

        skiff.execute(
                "ALTER TABLE Coupon DROP COLUMN code, ADD COLUMN code VARCHAR(5)",
                "ALTER TABLE Animal DROP COLUMN legs");
        assertThat(run("validate", "2").err()).contains("missing column [legs]");
        skiff.execute(
                "ALTER TABLE Animal ADD COLUMN legs INT", "ALTER TABLE purchase DROP COLUMN note", "DROP TABLE Dog");
        assertThat(succeed("update", "2").out()).isEqualTo(hibernateFinds(2, "26.00"));
        assertThat(succeed("validate", "3").out()).isEqualTo(hibernateFinds(3, "39.50"));

        assertThat(skiff.query("SELECT DISTINCT CAST(placed AS STRING), unix_micros(paid), status FROM purchase"))
                .containsExactly("2026-03-08 01:30:00.000001 | 1793514600123456 | OPEN");
        assertThat(skiff.query("SHOW TABLES")).noneMatch(table -> table.startsWith("HT"));
    }

    private static String hibernateFinds(int purchases, String amount) {
        return """
                values: kept
                persist again: 23505
                [%d, %s]
                [Ann %1$d, null, 1, 2]
                [2026-02-28, 7, 30, 31.01.2026]
                scrolls to the last: true
                locked and changed: 40001
                changed: [1, 1, 1, 1], version 6
                """.formatted(purchases, amount);
    }

    @Test
    void springDataSavesAndDeletesEntitiesWithChildren() throws Exception {
        compile("SpringDataApp");
        skiff.execute(
                "CREATE TABLE basket (id BIGINT PRIMARY KEY, version INT, status STRING, opened TIMESTAMP_LTZ, tags ARRAY<STRING>)",
                "CREATE TABLE line (basket BIGINT, basket_key INT, item STRING, quantity INT, PRIMARY KEY (basket, basket_key))");
        for (String number : List.of("1", "2")) {
            assertThat(succeed(number).out()).isEqualTo("""
                    a stale version is refused
                    %s paid: 2026-07-01T06:30:00.123456Z [a, b] [Line[item=ink, quantity=1]]
                    deleted: true
                    """.formatted(number));
        }
        assertThat(skiff.query("SELECT * FROM line")).containsExactlyInAnyOrder("1 | 0 | ink | 1", "2 | 0 | ink | 1");
    }

    @Test
    void flywayAppliesEachMigrationOnceThoughTwoProcessesRace() throws Exception {
        compile("MigrationApp");
        assertThat(twiceAtOnce(() -> succeed("flyway", FLYWAY_SCRIPTS)).stream()
                        .mapToInt(run -> Integer.parseInt(run.out().strip()))
                        .sum())
                .isEqualTo(3);
        assertThat(succeed("flyway", FLYWAY_SCRIPTS).out()).isEqualToIgnoringNewLines("0");
        assertThat(skiff.query("SELECT * FROM shop.visits"))
                .containsExactlyInAnyOrder("a;b | 1", "it's; | 1", "c'; | 1");
        assertThat(skiff.query("SELECT installed_rank FROM shop.flyway_schema_history WHERE success ORDER BY 1"))
                .containsExactly("0", "1", "2", "3");

        skiff.execute(
                "INSERT INTO shop.flyway_schema_history VALUES (-100, NULL, '', '', 'dead', NULL, '', now(), 0, true)");
        assertThat(run("flyway-impatient", FLYWAY_SCRIPTS).err()).contains("Another process holds the lock");
        succeed("flyway-clean", FLYWAY_SCRIPTS);
        assertThat(skiff.query("SHOW DATABASES")).doesNotContain("shop");
    }

    @Test
    void flywayTakesABaselineAndRecordsAFailure() throws Exception {
        compile("MigrationApp");
        skiff.execute("CREATE DATABASE shop", "CREATE TABLE shop.t (n INT)");
        Path scripts = Files.createDirectory(folder.resolve("scripts"));
        Files.writeString(scripts.resolve("V1__old.sql"), "CREATE TABLE t (n INT);");
        Path second = Files.writeString(
                scripts.resolve("V2__new.sql"),
                "START TRANSACTION; INSERT INTO t VALUES (1); INSERT INTO t VALUES (1 / 0); COMMIT;");
        assertThat(run("flyway-baseline", scripts.toString()).err()).contains("22012");
        assertThat(skiff.query("SELECT version, type, success FROM shop.flyway_schema_history ORDER BY 1"))
                .containsExactly("1 | BASELINE | true", "2 | SQL | false");

        Files.writeString(second, "INSERT INTO t VALUES (2);");
        succeed("flyway-repair", scripts.toString());
        succeed("flyway", scripts.toString());
        assertThat(skiff.query("TABLE shop.t")).containsExactly("2");
    }

    @Test
    void liquibaseAppliesEachChangeOnceThoughTwoProcessesRace() throws Exception {
        compile("MigrationApp");
        twiceAtOnce(() -> succeed("update", CHANGELOG));
        skiff.execute("UPDATE DATABASECHANGELOGLOCK SET LOCKED = true");
        succeed("update", CHANGELOG);
        assertThat(skiff.query("SELECT LOCKED FROM DATABASECHANGELOGLOCK")).containsExactly("true");
        succeed("releaseLocks", CHANGELOG);
        assertThat(skiff.query("SELECT COUNT(*) FROM DATABASECHANGELOG")).containsExactly("5");
        assertThat(skiff.query("SELECT `order`, seen FROM visits")).containsExactly("first | 2026-01-02 03:04:05");
        assertThat(skiff.query("SELECT * FROM people ORDER BY id"))
                .containsExactly("1 | Ann | true | 7", "2 | O'Neil | true | 7");
        assertThat(skiff.query("SHOW CREATE TABLE people").get(0)).contains("Who''s who", "In full", "`points` BIGINT");

        assertThat(skiff.query("SHOW CREATE TABLE visits").get(0))
                .contains(
                        "DECIMAL(19, 4)",
                        "DECIMAL(5, 2)",
                        "` CHAR(2)",
                        "VARCHAR(9)",
                        "LOCAL TIME ZONE",
                        "TIMESTAMP(3)");

        succeed("rollbackCount", CHANGELOG);
        assertThat(skiff.query("SHOW TABLES")).contains("person").doesNotContain("people", "names");
        succeed("update", CHANGELOG);
        succeed("dropAll", CHANGELOG);
        assertThat(skiff.query("SHOW TABLES")).isEmpty();
    }

    private void compile(String name) throws Exception {
        program = name;
        classPath = String.join(
                File.pathSeparator,
                EngineProgram.compile("frameworks", name, folder).classPath(),
                Skiff.jar().toString(),
                "src/test/resources");
    }

    private JavaProcess run(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(EngineProgram.QUICK_START);
        command.addAll(List.of(
                "-Duser.timezone=America/New_York",
                "-Dliquibase.analytics.enabled=false",
                "-Dliquibase.changelogLockPollRate=1",
                "-cp",
                classPath,
                program,
                "jdbc:paimon:" + folder.resolve("lake")));
        command.addAll(List.of(arguments));
        return JavaProcess.run("", command);
    }

    private JavaProcess succeed(String... arguments) throws Exception {
        JavaProcess run = run(arguments);
        assertThat(run.status()).as(() -> run.out() + run.err()).isZero();
        return run;
    }

    private static List<JavaProcess> twiceAtOnce(Callable<JavaProcess> run) throws Exception {
        FutureTask<JavaProcess> other = new FutureTask<>(run);
        new Thread(other).start();
        return List.of(run.call(), other.get());
    }
}
