package dev.skiff.tck.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataTypes;

/** A month of a shop's web log in order of time, as the append table {@code events}: skewed users and pages, long strings and JSON. */
final class WebLog {
    private static final int EVENTS = 10_000_000;
    private static final long OCTOBER_FIRST =
            Instant.parse("2026-10-01T00:00:00Z").toEpochMilli();
    private static final String[] KINDS = "view view view view view click click search cart buy error".split(" ");
    private static final String[] COUNTRIES = "CN US IN DE BR JP GB FR ID MX KR ES IT CA AU NL PL TR SE SG".split(" ");
    private static final String[] WORDS =
            ("garden knife lamp café oak steel wool 手机 kettle river paper glass boots tent chair copper"
                            + " linen piano clock bread müsli rope torch brush candle helmet kayak ladder mirror pillow saddle teapot")
                    .split(" ");
    private static final int[] WIDTHS = {360, 390, 412, 768, 1280, 1366, 1440, 1920, 2560};

    private WebLog() {}

    static Suite suite() throws Exception {
        Map<String, String> queries = new LinkedHashMap<>();
        Files.readAllLines(Path.of(WebLog.class.getResource("/web-log.sql").toURI())).stream()
                .filter(line -> !line.startsWith("--"))
                .map(line -> line.split(": ", 2))
                .forEach(named -> queries.put(named[0], named[1]));
        return new Suite("events", warehouse(), queries);
    }

    static Path warehouse() throws Exception {
        Schema.Builder schema = Schema.newBuilder()
                .column("event_id", DataTypes.BIGINT())
                .column("ts", DataTypes.TIMESTAMP(3))
                .column("user_id", DataTypes.BIGINT())
                .column("session_id", DataTypes.STRING())
                .column("region_id", DataTypes.INT())
                .column("country", DataTypes.STRING())
                .column("kind", DataTypes.STRING())
                .column("url", DataTypes.STRING())
                .column("referrer", DataTypes.STRING())
                .column("phrase", DataTypes.STRING())
                .column("props", DataTypes.STRING())
                .column("mobile", DataTypes.BOOLEAN())
                .column("latency_ms", DataTypes.INT())
                .column("width", DataTypes.INT())
                .column("revenue", DataTypes.DECIMAL(10, 2));
        return Datasets.kept(
                "events",
                paimon -> paimon.write(
                        paimon.create("events", schema),
                        LongStream.range(0, EVENTS).mapToObj(WebLog::event)::iterator));
    }

    private static InternalRow event(long id) {
        SplittableRandom random = new SplittableRandom(id);
        long user = skewed(random, 1_500_000);
        SplittableRandom person = new SplittableRandom(~user);
        int region = (int) skewed(person, 4000);
        int width = WIDTHS[person.nextInt(WIDTHS.length)];
        String kind = KINDS[random.nextInt(KINDS.length)];
        return GenericRow.of(
                id,
                Timestamp.fromEpochMillis(OCTOBER_FIRST + id * 259 + random.nextInt(2000)),
                user * 7919 + 13,
                text(Long.toHexString(new SplittableRandom(user * 64 + id / 1_000_000).nextLong())),
                region,
                text(COUNTRIES[region % COUNTRIES.length]),
                text(kind),
                text(page(skewed(random, 2_000_000))),
                random.nextInt(3) == 0 ? null : text(page(skewed(random, 300_000))),
                text(kind.equals("search") ? word(random) + " " + word(random) + " " + word(random) : ""),
                text("{\"build\": " + random.nextInt(401) + ", \"test\": \"" + word(random) + "\", \"dark\": "
                        + random.nextBoolean() + "}"),
                width < 500,
                (int) (-Math.log(1 - random.nextDouble()) * 250),
                width,
                kind.equals("buy") ? Decimal.fromUnscaledLong(random.nextInt(50_000), 10, 2) : null);
    }

    private static long skewed(SplittableRandom random, int bound) {
        return (long) (Math.pow(random.nextDouble(), 3) * bound);
    }

    private static String page(long number) {
        SplittableRandom random = new SplittableRandom(number);
        return "https://" + word(random) + random.nextInt(40) + ".example/" + word(random) + "/" + number + "?tag="
                + word(random);
    }

    private static String word(SplittableRandom random) {
        return WORDS[random.nextInt(WORDS.length)];
    }

    private static BinaryString text(String value) {
        return BinaryString.fromString(value);
    }
}
