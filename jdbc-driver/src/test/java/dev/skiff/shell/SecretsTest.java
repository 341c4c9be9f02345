package dev.skiff.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skiff.jdbc.SkiffDataSource;
import dev.skiff.jdbc.SqlScript;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jline.reader.History;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of secret, given in each way, rightly or by a slip, shows in nothing that the driver or the shell says. */
class SecretsTest {
    /** Every three characters of it are found nowhere else, so a part counts as a leak too. */
    private static final String SECRET = "zq9/xj7+qz8";

    private static final List<String> KEYS = List.of(
            "password",
            "token",
            "header.X-Tenant",
            "header.Authorization",
            "dlf.access-key-id",
            "dlf.access-key-secret",
            "dlf.security-token",
            "jdbc.password",
            "jdbc.sslpassword",
            "s3.access-key",
            "s3.secret-key",
            "s3.session-token",
            "s3.encryption.key",
            "fs.s3a.bucket.b.secret.key",
            "fs.oss.accessKeyId",
            "fs.oss.accessKeySecret",
            "fs.oss.securityToken",
            "fs.obs.access.key",
            "fs.obs.secret.key",
            "fs.cosn.userinfo.secretId",
            "fs.cosn.userinfo.secretKey",
            "fs.gs.auth.service.account.private.key",
            "fs.gs.auth.client.secret",
            "fs.gs.secret.key",
            "fs.cosn.userinfo.sessionToken",
            "fs.obs.server-side-encryption-key",
            "fs.azure.account.key.a.dfs.core.windows.net",
            "fs.azure.sas.c.a.blob.core.windows.net",
            "fs.azure.account.oauth2.client.secret.a.dfs.core.windows.net");

    /** What follows the warehouse in a URL. */
    private static final List<String> URL_ENDS = List.of(
            "?KEY=SECRET",
            "?KEY=SECRET&KEY=xSECRET",
            "?KEY=a&SECRET",
            "?KEY=a&SECRET=b",
            "?KEY:SECRET",
            "&KEY=SECRET",
            ";KEY=SECRET",
            "?threads=1;KEY=SECRET",
            "?database=d?KEY=SECRET",
            "?metastore=filesystem,KEY=SECRET");

    private static final List<String> STATEMENTS = List.of(
            "CREATE CATALOG c WITH ('KEY'='SECRET')",
            "SET 'KEY' = 'SECRET'",
            "SET 'KEY' 'SECRET'",
            "SET KEY=SECRET",
            "CREATE TABLE u (n INT) WITH ('bucket' = , 'KEY' = 'SECRET')",
            "CREATE TABLE u (n INT) WITH ('KEY' = 'SECRET' 'a' = 'b')",
            "ALTER TABLE t SET ('KEY' = 'SECRET",
            "EXPLAIN SELECT * FROM t /*+ OPTIONS('KEY' = 'SECRET') */",
            "COPY t TO 'out.csv' WITH ('KEY' = 'SECRET')",
            "SELECT * FROM read_csv('in.csv', \"KEY\" => 'SECRET')",
            "CALL sys.compact(`table` => 't', options => 'KEY=SECRET')");

    private static final List<String> STATEMENTS_WITH_URIS = List.of(
            "COPY t FROM 's3://id:SECRET@127.0.0.1/in.csv'",
            "COPY t TO 'oss://id:SECRET@127.0.0.1/out.csv'",
            "COPY t INTO 's3://id:SECRET@127.0.0.1/out.csv'",
            "EXPLAIN SELECT * FROM read_parquet('s3a://id:SECRET@127.0.0.1/in.parquet')",
            "SELECT * FROM t /*+ OPTIONS('data-file.external-paths' = 's3://id:SECRET@127.0.0.1') */");

    @TempDir
    private Path folder;

    @Test
    void noPropertyShows() throws SQLException {
        String url = "jdbc:paimon:" + folder.resolve("lake");
        for (String key : KEYS) {
            URL_ENDS.forEach(end -> assertHidden(saidOf(url + fill(end, key), new Properties())));
            Properties properties = new Properties();
            properties.setProperty(key, SECRET);
            properties.setProperty(key + "=" + SECRET, "true");
            assertHidden(saidOf(url, properties));
        }
        assertHidden(saidOf(fill("jdbc:paimon:s3://id:SECRET@127.0.0.1/lake", ""), new Properties()));
    }

    @Test
    void noStatementShowsItsSecretOrIsRemembered() throws SQLException {
        List<String> statements = new ArrayList<>();
        KEYS.forEach(key -> STATEMENTS.forEach(sql -> statements.add(fill(sql, key))));
        STATEMENTS_WITH_URIS.forEach(sql -> statements.add(fill(sql, "")));
        History history = new DiscreetHistory();
        try (Skiff skiff = Skiff.open(folder, "fileAccess=true")) {
            skiff.execute("CREATE TABLE t (n INT)");
            for (String sql : statements) {
                history.add(sql);
                Throwable failure = catchThrowable(() -> skiff.execute(sql));
                assertThat(failure).as(sql).isInstanceOf(SQLException.class);
                assertHidden(trace(failure));
                assertHidden(ErrorReport.of((SQLException) failure, "", new ShellScript.Step(sql, 1, false), 200));
            }
        }
        assertThat(history.size()).isZero();
    }

    @Test
    void otherTextStaysAsItIs() {
        for (String text : List.of(
                "CREATE TABLE t (token STRING) WITH ('primary-key' = 'token', 'bucket-key' = 'token', 'token.provider' = 'bear')",
                "SELECT token_count FROM a JOIN b ON a.token = b.token WHERE key = 'k' AND password = ?",
                "COPY t FROM 'hdfs://host:8020/token=1/ann@example.csv'",
                "abfs://container@account.dfs.core.windows.net/lake")) {
            assertThat(SqlScript.withoutSecrets(text)).isEqualTo(text);
        }
    }

    @Test
    void aLibrarysFailureIsCleanedOrLeftOut() {
        for (String said : List.of(
                "No suitable driver for jdbc:mysql://ann:SECRET@host/db",
                "Bad URL jdbc:postgresql://host/db?user=ann&password=SECRET",
                "Cannot parse {\"AccessKeySecret\": \"SECRET\"}")) {
            Exception cause = new IOException("Failed", new SQLException(fill(said, "")));
            assertHidden(trace(new SkiffException(ErrorCode.IO_ERROR, fill(said, ""), cause)));
        }
    }

    @Test
    void noUsageErrorShowsAnArgument() throws Exception {
        for (String arguments : List.of("-p SECRET", "-p token= SECRET", "--token=SECRET", "--token SECRET")) {
            JavaProcess run = Skiff.shell("", fill("lake " + arguments, "").split(" "));
            assertThat(run.status()).isEqualTo(2);
            assertHidden(run.err());
        }
    }

    private static String fill(String template, String key) {
        return template.replace("SECRET", SECRET).replace("KEY", key);
    }

    /** All that the driver says when it is asked to connect. */
    private static String saidOf(String url, Properties properties) {
        StringBuilder said = new StringBuilder();
        try {
            for (DriverPropertyInfo info : Skiff.driver().getPropertyInfo(url, properties)) {
                said.append(info.value);
            }
            try (Connection connection = Skiff.driver().connect(url, properties)) {
                said.append(connection).append(connection.getMetaData().getURL());
                said.append(Skiff.query(connection, "SHOW SETTINGS"));
                for (SQLWarning warning = connection.getWarnings();
                        warning != null;
                        warning = warning.getNextWarning()) {
                    said.append(warning);
                }
            }
        } catch (SQLException e) {
            said.append(trace(e));
        }
        return said.append(new SkiffDataSource(url)).toString();
    }

    private static String trace(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }

    private static void assertHidden(String said) {
        assertThat(said).doesNotContainIgnoringCase(SECRET.split("[/+]"));
    }
}
