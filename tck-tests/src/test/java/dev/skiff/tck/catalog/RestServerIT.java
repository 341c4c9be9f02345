package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.paimon.data.GenericRow;
import org.junit.jupiter.api.Test;

/** What takes too long for every build. */
class RestServerIT extends WithRestServer {
    private static final int COMMITS = 200;

    @Test
    void skiffAndPaimonRaceAndLoseNothing() throws Exception {
        skiff.execute("CREATE TABLE t (k INT) WITH ('commit.max-retries' = '1000', 'commit.max-retry-wait' = '20 ms')");
        FutureTask<Void> theirs = new FutureTask<>(() -> {
            for (int k = 0; k < COMMITS; k += 2) {
                paimon.write(table("t"), List.of(GenericRow.of(k)));
            }
            return null;
        });
        new Thread(theirs).start();
        for (int k = 1; k < COMMITS; k += 2) {
            skiff.execute("INSERT INTO t VALUES (" + k + ")");
        }
        theirs.get();
        assertRows("t", IntStream.range(0, COMMITS).mapToObj(Integer::toString).toArray(String[]::new));
        assertThat(server.takeRequests())
                .filteredOn(request -> request.endsWith("/commit"))
                .as("some races were lost")
                .hasSizeGreaterThan(COMMITS);
    }

    @Test
    void aServerThatNeverAnswersFailsTheConnection() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            assertThatThrownBy(() -> server.skiff("uri=http://127.0.0.1:" + silent.getLocalPort()))
                    .hasMessageContaining("within 5 s");
        }
    }
}
