package dev.skiff.tck.model;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A table with the columns p, k, n and s, under one merge engine and bucket mode and some random options. */
record TableKind(Engine engine, Buckets buckets, Carrier carrier, Map<String, String> options) {
    private static final int PAIRS = Engine.values().length * Buckets.values().length;

    enum Engine {
        APPEND,
        DEDUPLICATE,
        /** Deduplicate, where the greater n wins. */
        SEQUENCED,
        PARTIAL_UPDATE,
        /** Sums n. */
        AGGREGATION,
        FIRST_ROW
    }

    enum Buckets {
        FIXED,
        /** For an append table, no buckets. */
        DYNAMIC,
        /** The key is k alone, so a row can move between the partitions of p. */
        CROSS_PARTITION,
        /** Each partition has its own number. */
        POSTPONED
    }

    /** Consecutive numbers go through every pair of engine and bucket mode, every other time with rarer types or files. */
    static TableKind of(int number, Random random) {
        Engine engine = Engine.values()[number % Engine.values().length];
        Buckets buckets = Buckets.values()[number / Engine.values().length % Buckets.values().length];
        if (buckets == Buckets.CROSS_PARTITION && (engine == Engine.APPEND || engine == Engine.SEQUENCED)) {
            buckets = Buckets.FIXED;
        }
        if (buckets == Buckets.POSTPONED && engine == Engine.APPEND) {
            buckets = Buckets.DYNAMIC;
        }
        Map<String, String> options = new TreeMap<>(engineOptions(engine));
        if (buckets == Buckets.CROSS_PARTITION || random.nextInt(4) > 0) {
            options.put("partition", "p");
        }
        if (buckets == Buckets.FIXED) {
            options.putAll(Map.of("bucket", pick(random, "1", "3"), "bucket-key", "k"));
            options.put("bucket-function.type", pick(random, "default", "default", "mod", "hive"));
        } else if (buckets == Buckets.POSTPONED) {
            options.putAll(Map.of("bucket", "-2", "postpone.target-row-num-per-bucket", pick(random, "2", "5")));
        } else {
            options.put("dynamic-bucket.target-row-num", "9");
        }
        if (engine != Engine.FIRST_ROW && random.nextInt(3) == 0) {
            options.putAll(Map.of(
                    "deletion-vectors.enabled", "true", "deletion-vectors.bitmap64", pick(random, "true", "false")));
        }
        if (engine != Engine.APPEND) {
            boolean lifts = engine == Engine.FIRST_ROW || options.containsKey("deletion-vectors.enabled");
            options.put("primary-key", buckets == Buckets.CROSS_PARTITION ? "k" : "p,k");
            options.put(
                    "changelog-producer",
                    lifts
                            ? pick(random, "none", "lookup")
                            : pick(random, "none", "none", "input", "lookup", "full-compaction"));
            options.put("write-only", lifts ? "false" : pick(random, "false", "false", "true"));
            options.put("data-file.thin-mode", pick(random, "false", "false", "true"));
            options.put("num-sorted-run.compaction-trigger", pick(random, "2", "3", "5"));
            // Files this small would otherwise always be compacted all at once.
            options.put("compaction.max-size-amplification-percent", pick(random, "200", "100000"));
        }
        options.put("file.format", pick(random, "parquet", "parquet", "parquet", "orc", "avro"));
        options.put("metadata.stats-mode", pick(random, "truncate(16)", "truncate(16)", "counts", "none"));
        options.put("manifest.merge-min-count", pick(random, "3", "30"));
        options.put("snapshot.num-retained.min", "1");
        options.put("snapshot.num-retained.max", pick(random, "2", "100"));
        if (engine == Engine.APPEND && buckets == Buckets.DYNAMIC && random.nextInt(3) > 0) {
            options.put("row-tracking.enabled", "true");
            // Under data evolution a DELETE needs deletion vectors, and a row cannot change its partition.
            if (options.containsKey("deletion-vectors.enabled")) {
                options.put("data-evolution.enabled", "true");
                options.remove("partition");
            }
        }
        if (!options.containsKey("data-evolution.enabled") && random.nextBoolean()) {
            addClustering(engine, options, random);
        }
        if (random.nextInt(3) == 0) {
            options.put("file-index." + pick(random, "bitmap", "range-bitmap") + ".columns", "k");
            options.put("parquet.bloom.filter.enabled", "true");
        }
        Carrier carrier = number / PAIRS % 2 == 0 ? Carrier.STRING : addRarity(engine, buckets, options, random);
        return new TableKind(engine, buckets, carrier, options);
    }

    private static Carrier addRarity(Engine engine, Buckets buckets, Map<String, String> options, Random random) {
        boolean plainKeys = engine == Engine.DEDUPLICATE
                && buckets != Buckets.POSTPONED
                && !options.containsKey("pk-clustering-override");
        if (options.containsKey("data-evolution.enabled")) {
            return Carrier.BLOB;
        }
        if (plainKeys && random.nextBoolean()) {
            options.put("changelog-producer", "none");
            return Carrier.BLOB;
        }
        options.put("file.format", "parquet");
        switch (random.nextInt(5)) {
            case 0 -> {
                options.put("variant.inferShreddingSchema", pick(random, "true", "true", "false"));
                return Carrier.VARIANT;
            }
            case 1 -> {
                options.put(
                        "fields.s.map.storage-layout", buckets == Buckets.POSTPONED ? "default" : "shared-shredding");
                return Carrier.MAP;
            }
            case 2 -> {
                return Carrier.VECTOR;
            }
            case 3 -> {
                if (!options.containsKey("row-tracking.enabled")) {
                    options.put("file.format", engine == Engine.APPEND ? pick(random, "csv", "json") : "json");
                }
            }
            default -> {
                options.put("metadata.iceberg.storage", "table-location");
                if (options.getOrDefault("deletion-vectors.enabled", "false").equals("true")) {
                    options.putAll(Map.of("deletion-vectors.bitmap64", "true", "metadata.iceberg.format-version", "3"));
                }
            }
        }
        return Carrier.STRING;
    }

    boolean isPublishedToIceberg() {
        return options.containsKey("metadata.iceberg.storage");
    }

    private static void addClustering(Engine engine, Map<String, String> options, Random random) {
        if (engine == Engine.APPEND && !options.containsKey("bucket")) {
            options.put("clustering.columns", pick(random, "k", "k,n"));
            options.put("clustering.strategy", pick(random, "auto", "order", "hilbert"));
            options.put("clustering.incremental", pick(random, "true", "false"));
            options.put("num-sorted-run.compaction-trigger", "2");
        } else if (engine == Engine.FIRST_ROW || engine == Engine.DEDUPLICATE) {
            options.putAll(Map.of("pk-clustering-override", "true", "clustering.columns", "n"));
            options.putAll(Map.of("changelog-producer", "none", "write-only", "false"));
            options.put("deletion-vectors.enabled", String.valueOf(engine == Engine.DEDUPLICATE));
        }
    }

    boolean clustersKeys() {
        return options.containsKey("pk-clustering-override");
    }

    boolean isPartitioned() {
        return options.containsKey("partition");
    }

    /** Paimon's batch writer leaves the choice of a dynamic bucket to its engines. */
    boolean paimonCanWrite() {
        return engine == Engine.APPEND || buckets == Buckets.FIXED;
    }

    String createStatement() {
        return "CREATE TABLE t (p INT, k INT, n INT, s " + carrier.declaration + ") WITH "
                + options.entrySet().stream()
                        .map(option -> "'" + option.getKey() + "' = '" + option.getValue() + "'")
                        .collect(Collectors.joining(", ", "(", ")"));
    }

    private static Map<String, String> engineOptions(Engine engine) {
        return switch (engine) {
            case APPEND, DEDUPLICATE -> Map.of();
            case SEQUENCED -> Map.of("sequence.field", "n");
            case PARTIAL_UPDATE ->
                Map.of("merge-engine", "partial-update", "partial-update.remove-record-on-delete", "true");
            case AGGREGATION ->
                Map.of(
                        "merge-engine",
                        "aggregation",
                        "fields.n.aggregate-function",
                        "sum",
                        "aggregation.remove-record-on-delete",
                        "true");
            case FIRST_ROW -> Map.of("merge-engine", "first-row");
        };
    }

    private static String pick(Random random, String... choices) {
        return List.of(choices).get(random.nextInt(choices.length));
    }
}
