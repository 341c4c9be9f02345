package dev.skiff.tck.catalog;

import dev.skiff.tck.storage.Servers;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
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
