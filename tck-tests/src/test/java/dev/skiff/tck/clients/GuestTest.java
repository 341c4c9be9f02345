package dev.skiff.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The self-contained jar as a guest in other programs' JVMs. */
class GuestTest {
    private static final long MAX_JAR_BYTES = 90_000_000;
    /** Ours, Hadoop's, and the libraries whose native code fixes their names. */
    private static final List<String> UNRELOCATED = List.of(
            "dev/skiff/",
            "org/apache/hadoop/",
            "com/github/luben/",
            "org/xerial/snappy/",
            "net/jpountz/",
            "org/jline/nativ/");

    @TempDir
    private Path warehouse;

    /** A host that knows only JDBC, prints the system properties that appear, and ends only if all new threads are daemons. */
    public static final class Host {
        private Host() {}

        public static void main(String[] args) throws SQLException {
            Set<String> properties = System.getProperties().stringPropertyNames();
            try (Connection connection = DriverManager.getConnection("jdbc:paimon:" + args[0]);
                    Statement statement = connection.createStatement()) {
                Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
                for (String format : List.of("parquet", "orc", "avro")) {
                    statement.execute("CREATE TABLE " + format
                            + " (k INT PRIMARY KEY, v STRING) WITH ('file.format' = '" + format + "')");
                    statement.execute("INSERT INTO " + format + " VALUES (1, '{\"a\": 2}')");
                    ResultSet row = statement.executeQuery("SELECT SUM(k) || JSON_VALUE(MAX(v), '$.a') FROM " + format);
                    System.out.print(row.next() ? row.getString(1) + " " : "");
                }
            }
            System.out.print(System.getProperties().stringPropertyNames().stream()
                    .filter(name -> !properties.contains(name) && !name.equals("user.timezone"))
                    .toList());
        }
    }

    @Test
    void worksOnATrimmedRuntimeWithoutOutputOrSystemProperties() throws Exception {
        assertThat(host(List.of("--limit-modules", "java.sql,java.naming,java.management,jdk.unsupported"), ""))
                .isEqualTo(new JavaProcess(0, "12 12 12 []", ""));
    }

    /** The tests' own class path has Guava, Jackson, Calcite, Avro and Hadoop under their real names. */
    @Test
    void worksBehindTheHostsOwnLibraries() throws Exception {
        String libraries = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.endsWith(".jar")
                        && !entry.matches(".*(storage-engine|calcite-adapter|jdbc-driver)[^/]*\\.jar"))
                .collect(Collectors.joining(File.pathSeparator, "", File.pathSeparator));
        assertThat(host(List.of(), libraries).out()).startsWith("12 12 12");
    }

    @Test
    void theJarKeepsStepsForABatchOutOfLineAndLeavesThoseForAValue() {
        assertThat(bytecodeOf("storage.format.parquet.read.ChunkReader")).contains(": nop");
        assertThat(bytecodeOf("storage.format.parquet.encoding.Words"))
                .contains("copyPadded")
                .doesNotContain(": nop");
    }

    @Test
    void theJarListsTheClassesOfAFirstQuery() throws IOException {
        try (JarFile jar = new JarFile(Skiff.jar().toFile())) {
            byte[] list = jar.getInputStream(jar.getEntry("dev/skiff/sql/session/first-classes.txt"))
                    .readAllBytes();
            assertThat(new String(list, StandardCharsets.UTF_8).lines())
                    .contains("dev.skiff.storage.format.parquet.read.ChunkReader")
                    .allMatch(name -> jar.getEntry(name.replace('.', '/') + ".class") != null);
        }
    }

    private static String bytecodeOf(String type) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text, true);
        ToolProvider.findFirst("javap")
                .orElseThrow()
                .run(out, out, "-c", "-p", "-cp", Skiff.jar().toString(), "dev.skiff." + type);
        return text.toString();
    }

    @Test
    void theJarIsSmallRelocatedAndCarriesItsNotices() throws IOException {
        assertThat(Files.size(Skiff.jar())).isLessThan(MAX_JAR_BYTES);
        try (JarFile jar = new JarFile(Skiff.jar().toFile())) {
            assertThat(jar.stream()
                            .map(JarEntry::getName)
                            .filter(name -> name.endsWith(".class")
                                    && UNRELOCATED.stream().noneMatch(name::startsWith)))
                    .isEmpty();
            assertThat(jar.getInputStream(jar.getEntry("META-INF/NOTICE")))
                    .asString(StandardCharsets.UTF_8)
                    .contains("Calcite", "Avro", "Hadoop");
            assertThat(jar.getInputStream(jar.getEntry("META-INF/services/java.sql.Driver")))
                    .hasContent("dev.skiff.jdbc.SkiffDriver");
            assertThat(jar.getEntry("dev/skiff/shaded/software/amazon/awssdk/services/s3/S3Client.class"))
                    .isNotNull();
            assertThat(jar.getInputStream(jar.getEntry("META-INF/spring.factories")))
                    .asString(StandardCharsets.UTF_8)
                    .contains("dev.skiff.framework.spring");
        }
    }

    private JavaProcess host(List<String> flags, String classPathBefore) throws Exception {
        Path tests = Path.of(
                Host.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        List<String> arguments = new ArrayList<>(flags);
        arguments.addAll(List.of(
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPathBefore + Skiff.jar() + File.pathSeparator + tests,
                Host.class.getName(),
                warehouse.toString()));
        return JavaProcess.run("", arguments);
    }
}
