package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.variant.GenericVariant;
import org.apache.paimon.table.source.ReadBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each engine reads the variants that the other has written, plain or shredded, as the documents that they were made from. */
class VariantFilesTest extends SharedWarehouse {
    private static final String SHAPE =
            "'variant.shreddingSchema' = '{\"type\":\"ROW\",\"fields\":[{\"name\":\"v\",\"type\":"
                    + "{\"type\":\"ROW\",\"fields\":[{\"name\":\"a\",\"type\":\"TINYINT\"},{\"name\":\"b\",\"type\":\"DECIMAL(9, 2)\"},"
                    + "{\"name\":\"c\",\"type\":{\"type\":\"ARRAY\",\"element\":\"STRING\"}},{\"name\":\"é\",\"type\":\"VARIANT\"},"
                    + "{\"name\":\"d\",\"type\":{\"type\":\"ROW\",\"fields\":[{\"name\":\"a\",\"type\":\"DOUBLE\"},"
                    + "{\"name\":\"b\",\"type\":\"BOOLEAN\"}]}}]}}]}'";

    private static final List<String> KEYS = List.of("a", "b", "c", "d", "é", "A", " ", "x.y", "\\uffee", "😀");
    private static final List<String> SCALARS = List.of(
            "null",
            "true",
            "false",
            "0",
            "-128",
            "128",
            "70000",
            "-9223372036854775808",
            "9223372036854775808",
            "1.50",
            "-0.001",
            "12.0",
            "123456789012345678901234567890.12345678",
            "1e3",
            "-2.5E-7",
            "\"\"",
            "\"12\"",
            "\"line\\n\\\"é\\\"\"",
            "\"" + "long ".repeat(60) + "\"");
    private static final List<String> PATHS =
            List.of("$", "$.a", "$.b", "$.c[0]", "$.d.a", "$.d.b", "$.d.c", "$.é.a", "$.A", "$.a.a", "$.*.a", "$[1]");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'bucket' = '-1'",
                SHAPE,
                "'variant.inferShreddingSchema' = 'true'",
                "'variant.inferShreddingSchema' = 'true', 'variant.shredding.maxSchemaWidth' = '7',"
                        + " 'variant.shredding.maxInferBufferRow' = '3', 'primary-key' = 'id', 'bucket' = '1'"
            })
    void bothReadWhatBothWrote(String options) throws Exception {
        Random random = new Random(options.length());
        List<String> documents = new ArrayList<>();
        for (int i = 0; i < 1200; i++) {
            documents.add(i % 17 == 0 ? null : i % 5 == 0 ? value(random, 3) : object(random, 3));
        }
        // Paimon's own writer fails on a blank key when it infers a shape.
        documents.subList(1100, 1200).replaceAll(json -> json == null ? null : json.replace("\" \":", "\"_\":"));
        skiff.execute(
                "CREATE TABLE t (id INT, v VARIANT) WITH (" + options + ")", "CREATE TABLE texts (id INT, j STRING)");
        insert("texts", documents, 0, documents.size());
        insert("t", documents, 0, 1100);
        paimon.write(
                paimon.table("t"),
                IntStream.range(1100, documents.size())
                        .mapToObj(id -> GenericRow.of(
                                id, documents.get(id) == null ? null : GenericVariant.fromJson(documents.get(id))))
                        .toList());
        List<String> expected = IntStream.range(0, documents.size())
                .mapToObj(id -> id + " | "
                        + (documents.get(id) == null
                                ? "NULL"
                                : GenericVariant.fromJson(documents.get(id)).toJson()))
                .toList();

        assertThat(agreedRows("t")).containsExactlyInAnyOrderElementsOf(expected);
        for (String path : PATHS) {
            assertThat(skiff.query("SELECT id, v -> '" + path + "' FROM t ORDER BY id"))
                    .as(path)
                    .isEqualTo(skiff.query(
                            "SELECT id, variant_get(parse_json(j), '" + path + "') FROM texts ORDER BY id"));
        }
        skiff.execute("DELETE FROM t WHERE id >= 1190", "CALL sys.compact('default.t')");
        assertThat(agreedRows("t")).containsExactlyInAnyOrderElementsOf(expected.subList(0, 1190));
    }

    @Test
    void paimonFindsEveryFieldOfALargeObject() throws Exception {
        List<String> keys = new ArrayList<>(List.of("\uffee", "😀", "é"));
        IntStream.range(0, 400).forEach(i -> keys.add("key " + (i * 7919 % 400)));
        StringJoiner object = new StringJoiner(",", "{", "}");
        keys.forEach(key -> object.add("\"" + key + "\":\"" + key.repeat(30) + "\""));
        skiff.execute("CREATE TABLE t (id INT, v VARIANT)");
        insert("t", List.of(object.toString()), 0, 1);

        ReadBuilder read = paimon.table("t").newReadBuilder();
        List<String> found = new ArrayList<>();
        read.newRead().createReader(read.newScan().plan()).forEachRemaining(row -> {
            GenericVariant value = new GenericVariant(
                    row.getVariant(1).value(), row.getVariant(1).metadata());
            keys.forEach(key -> found.add(value.getFieldByKey(key).getString()));
        });
        assertThat(found).isEqualTo(keys.stream().map(key -> key.repeat(30)).toList());
    }

    @Test
    void variantsInsideOtherTypesAndOfEverySqlType() throws Exception {
        skiff.execute(
                "CREATE TABLE t (r ROW<n INT, v VARIANT>, a ARRAY<VARIANT>, m MAP<STRING, VARIANT>)"
                        + " WITH ('variant.inferShreddingSchema' = 'true')",
                "INSERT INTO t VALUES (ROW(1, parse_json('{\"x\": [1]}')), ARRAY[CAST(DATE '2024-02-29' AS VARIANT), NULL,"
                        + " CAST(TIMESTAMP '1969-12-31 23:59:59.5' AS VARIANT), CAST(x'00ff' AS VARIANT),"
                        + " CAST(CAST(0.5 AS FLOAT) AS VARIANT)], MAP['k', parse_json('null')]),"
                        + " (NULL, NULL, NULL), (ROW(2, NULL), ARRAY[parse_json('{}')], MAP['k', NULL])");

        assertThat(agreedRows("t"))
                .containsExactly(
                        "(1, {\"x\":[1]}) | [\"2024-02-29\", NULL, \"1969-12-31 23:59:59.5\", \"AP8=\", 0.5] | {k=null}",
                        "(2, NULL) | [{}] | {k=NULL}",
                        "NULL | NULL | NULL");
        assertThat(skiff.query("SELECT r.v -> 'x' -> 0 FROM t WHERE r.n = 1")).containsExactly("1");
    }

    private void insert(String table, List<String> documents, int from, int to) throws Exception {
        try (PreparedStatement insert =
                skiff.connection().prepareStatement("INSERT INTO " + table + " VALUES (?, ?)")) {
            for (int id = from; id < to; id++) {
                insert.setInt(1, id);
                insert.setString(2, documents.get(id));
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private static String value(Random random, int depth) {
        int choice = depth == 0 ? 2 : random.nextInt(5);
        if (choice == 1) {
            StringJoiner array = new StringJoiner(",", "[", "]");
            IntStream.range(0, random.nextInt(4)).forEach(i -> array.add(value(random, depth - 1)));
            return array.toString();
        }
        return choice == 0 ? object(random, depth) : SCALARS.get(random.nextInt(SCALARS.size()));
    }

    private static String object(Random random, int depth) {
        StringJoiner object = new StringJoiner(",", "{", "}");
        for (String key : KEYS) {
            if (random.nextBoolean()) {
                object.add("\"" + key + "\":" + value(random, depth - 1));
            }
        }
        return object.toString();
    }
}
