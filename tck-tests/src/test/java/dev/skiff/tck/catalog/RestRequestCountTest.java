package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import dev.skiff.tck.catalog.StubServer.Answer;
import dev.skiff.tck.catalog.StubServer.Request;
import java.io.IOException;
import java.sql.DatabaseMetaData;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The counts that docs/rest-catalog.md states. */
class RestRequestCountTest extends WithRestServer {
    private static final int TABLES = 2000;
    private static final int PAGE = 100;
    private static final int PAGES = TABLES / PAGE;
    private static final String DATABASE = "/v1/databases/default";

    @Test
    void statementsAskForLittle() throws Exception {
        skiff.execute("CREATE TABLE t (k INT)", "INSERT INTO t VALUES (1)");
        server.takeRequests();
        skiff.query("SELECT * FROM t a JOIN t b ON a.k = b.k");
        assertThat(server.takeRequests()).hasSize(3);
        skiff.query("SELECT * FROM t$snapshots");
        assertThat(server.takeRequests()).allMatch(request -> request.contains("/tables/t"));
        skiff.execute("INSERT INTO t VALUES (2)");
        assertThat(server.takeRequests()).hasSize(10);
    }

    @Test
    void browsingGrowsWithThePages() throws Exception {
        try (StubServer many = manyTables();
                Skiff browser = many.skiff()) {
            DatabaseMetaData metaData = browser.connection().getMetaData();
            many.takeRequests();
            assertThat(Skiff.rows(metaData.getTables(null, "default", "%", null)))
                    .hasSize(TABLES);
            assertThat(many.takeRequests()).hasSize(2 * PAGES + 2);
            assertThat(Skiff.rows(metaData.getColumns(null, null, "%", "%"))).hasSize(TABLES);
            assertThat(many.takeRequests()).hasSize(2 * PAGES + 2);
            assertThat(browser.query("SELECT COUNT(*) FROM information_schema.columns"))
                    .containsExactly("2000");
            assertThat(many.takeRequests()).hasSize(2 * PAGES + 2);
        }
    }

    @Test
    void askingTableByTableCostsNoListingEach() throws Exception {
        try (StubServer many = manyTables();
                Skiff browser = many.skiff()) {
            many.takeRequests();
            for (int i = 0; i < PAGE; i++) {
                many.on(DATABASE + "/tables/t_" + i, description(i));
                assertThat(Skiff.rows(browser.connection().getMetaData().getColumns(null, "default", "t_" + i, "%")))
                        .hasSize(1);
            }
            List<Request> requests = many.takeRequests();
            assertThat(requests)
                    .filteredOn(request -> request.uri().getPath().contains("/t_"))
                    .hasSize(2 * PAGE);
            assertThat(requests)
                    .filteredOn(request -> request.uri().toString().endsWith("/tables"))
                    .hasSizeLessThan(PAGE / 4);
        }
    }

    private static StubServer manyTables() throws IOException {
        StubServer many = new StubServer();
        many.on("/v1/databases", "{'databases':['default']}");
        many.on(DATABASE + "/tables", request -> page(request, "tables", i -> "'t_" + i + "'"));
        many.on(
                DATABASE + "/table-details",
                request -> page(request, "tableDetails", RestRequestCountTest::description));
        return many;
    }

    private static String description(int table) {
        return "{'id':'" + table + "','name':'t_" + table
                + "','path':'file:/none','schemaId':0,'schema':{'fields':[{'id':0,'name':'k','type':'INT'}]}}";
    }

    private static Answer page(Request request, String member, IntFunction<String> item) {
        String query = request.uri().getQuery();
        int from = query == null ? 0 : Integer.parseInt(query.replace("pageToken=", ""));
        String items = IntStream.range(from, from + PAGE).mapToObj(item).collect(Collectors.joining(","));
        return Answer.json(
                200,
                "{'" + member + "':[" + items + "]"
                        + (from + PAGE < TABLES ? ",'nextPageToken':'" + (from + PAGE) + "'}" : "}"));
    }
}
