package dev.skiff.tck.storage;

import dev.skiff.tck.JavaProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** Real servers, each on loopback. SeaweedFS is {@code weed} on the PATH, or what {@code -Dweed} names. */
public final class Servers implements AutoCloseable {
    private static final Duration START_TIME = Duration.ofMinutes(3);

    private final Path folder;
    private final List<Process> processes = new ArrayList<>();

    public Servers(Path folder) {
        this.folder = folder;
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            return socket.getLocalPort();
        }
    }

    @Override
    public void close() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    Store startSeaweedFs() throws Exception {
        Path identities =
                Files.writeString(folder.resolve("identities.json"), """
                {"identities": [{"name": "test", "credentials": [{"accessKey": "%s", "secretKey": "%s"}],
                                 "actions": ["Admin", "Read", "Write", "List", "Tagging"]}]}
                """.formatted(Store.ACCESS_KEY, Store.SECRET_KEY));
        int port = freePort();
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("weed", "weed"),
                "server",
                "-dir=" + Files.createDirectory(folder.resolve("weed")),
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=20",
                "-s3",
                "-s3.config=" + identities,
                "-s3.port=" + port,
                "-s3.port.grpc=" + freePort(),
                "-s3.port.iceberg=0"));
        for (String part : List.of("master", "volume", "filer")) {
            command.addAll(List.of("-" + part + ".port=" + freePort(), "-" + part + ".port.grpc=" + freePort()));
        }
        Store store = Store.s3("SeaweedFS", port);
        try (S3Client client = S3Client.builder()
                .endpointOverride(URI.create(store.properties().get("s3.endpoint")))
                .region(Region.US_EAST_1)
                .credentialsProvider(() -> AwsBasicCredentials.create(Store.ACCESS_KEY, Store.SECRET_KEY))
                .forcePathStyle(true)
                .build()) {
            try {
                start("weed", command, client::listBuckets);
            } catch (IOException e) {
                throw new IllegalStateException(
                        "Install SeaweedFS, and put weed on the PATH or name it with -Dweed=<its path>", e);
            }
            client.createBucket(create -> create.bucket(Store.BUCKET));
            client.putObject(put -> put.bucket(Store.BUCKET).key("ready"), RequestBody.fromString("ready"));
        }
        return store;
    }

    /** In a JVM of its own, since the cluster's jars and the driver's hold different builds of the same classes. */
    public Store startHdfs() throws Exception {
        Path address = folder.resolve("hdfs-address");
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx512m",
                "-cp",
                JavaProcess.classPath("hdfs"),
                Path.of("src/test/resources/storage/MiniHdfs.java")
                        .toAbsolutePath()
                        .toString(),
                folder.resolve("hdfs").toString(),
                address.toString());
        return new Store(
                "HDFS",
                start("hdfs", command, () -> Files.readAllLines(address).get(0)),
                Map.of("hadoop.dfs.replication", "1"));
    }

    /** Starts a server, and returns what the call first gives without failing. */
    public <T> T start(String name, List<String> command, Callable<T> whenReady) throws Exception {
        Path log = folder.resolve(name + ".log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        processes.add(process);
        for (Instant deadline = Instant.now().plus(START_TIME); ; Thread.sleep(250)) {
            try {
                return whenReady.call();
            } catch (Exception e) {
                if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                    throw new IllegalStateException(name + " did not start:\n" + Files.readString(log), e);
                }
            }
        }
    }
}
