package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.engines.ChildEngine;
import dev.skiff.tck.engines.EngineProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A metastore and an HDFS that both need Kerberos. Skiff runs as a shell, since a JVM has one Kerberos configuration. */
class KerberosIT {
    private static ChildEngine servers;
    private static List<String> addresses;
    private static Path conf;

    @BeforeAll
    static void start(@TempDir Path home) throws Exception {
        servers =
                EngineProgram.compile("metastore", "CatalogPeer", home).start(EngineProgram.QUICK_START, "CatalogPeer");
        addresses = servers.ask("start-secured");
        conf = home;
        site(
                "hive-site.xml",
                Map.of(
                        "hive.metastore.uris",
                        addresses.get(0),
                        "hive.metastore.sasl.enabled",
                        "true",
                        "hive.metastore.kerberos.principal",
                        "hive/localhost@EXAMPLE.COM"));
        site(
                "core-site.xml",
                Map.of(
                        "hadoop.security.authentication",
                        "kerberos",
                        "dfs.namenode.kerberos.principal",
                        "hive/localhost@EXAMPLE.COM",
                        "dfs.replication",
                        "1"));
    }

    @AfterAll
    static void stop() {
        servers.close();
    }

    @Test
    void aKeytabOpensTheMetastoreAndItsFiles() throws Exception {
        JavaProcess shell = run(
                login("ada"),
                "CREATE DATABASE shop; CREATE TABLE shop.t AS SELECT 1 AS id; INSERT INTO shop.t VALUES (4710); SELECT sum(id) FROM shop.t;");
        assertThat(shell.out()).as(shell.err()).contains("4711");
        servers.ask("open", "warehouse=" + addresses.get(1) + "/lake", "hadoop-conf-dir=" + conf);
        assertThat(servers.ask("read", "shop.t")).containsExactlyInAnyOrder("1", "4710");
    }

    @Test
    void whatIsWrongIsNamed() throws Exception {
        assertThat(run(login("bob"), "SHOW TABLES;").err())
                .contains("login of bob", "security.kerberos.login.principal");
        assertThat(run("", "SHOW TABLES;").err()).contains("kinit");
        assertThat(run(login("ada") + "&hive.metastore.kerberos.principal=other/localhost@EXAMPLE.COM", "SHOW TABLES;")
                        .err())
                .contains("other/localhost", "hive.metastore.kerberos.principal");
        assertThat(run("&hive.metastore.sasl.enabled=false", "SHOW TABLES;").err())
                .contains("uses Kerberos");
    }

    private static String login(String user) {
        return "&security.kerberos.login.principal=" + user + "&security.kerberos.login.keytab=" + addresses.get(3);
    }

    private static JavaProcess run(String properties, String sql) throws Exception {
        String url = "jdbc:paimon:/lake?metastore=hive&hive-conf-dir=" + conf + "&hadoop-conf-dir=" + conf + properties;
        return JavaProcess.run(
                sql,
                Skiff.shellArguments(
                        List.of("-XX:TieredStopAtLevel=1", "-Djava.security.krb5.conf=" + addresses.get(2)), url));
    }

    private static void site(String file, Map<String, String> settings) throws IOException {
        Files.writeString(
                conf.resolve(file),
                settings.entrySet().stream()
                        .map(setting -> "<property><name>" + setting.getKey() + "</name><value>" + setting.getValue()
                                + "</value></property>")
                        .collect(Collectors.joining("", "<configuration>", "</configuration>")));
    }
}
