package dev.skiff.storage.format.slots;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.skiff.storage.codec.BlockCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.arrow.FieldMetadata;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * What a file records of a map in slots. Paimon keeps it with the column in an Arrow schema, which is a property of the file.
 *
 * @param keys by their numbers, as UTF-8
 */
public record SlotLegend(int slots, Map<Integer, byte[]> keys) {
    public static final String PROPERTY = "ARROW:schema";

    static final String MAPPING = "__field_mapping";
    static final String OVERFLOW = "__overflow";

    private static final String LAYOUT = "paimon.map.storage-layout";
    private static final String SHARED = "shared-shredding";
    private static final String PREFIX = "paimon.map.shared-shredding.";

    /** Paimon puts the two sizes before an LZ4 block. */
    private static final int LZ4_HEADER = 2 * Integer.BYTES;

    /** The value of {@link #PROPERTY} for a file with these columns, given {@link SlotAssigner#legend} for some names. */
    public static String encodeAll(RowType columns, Map<String, Map<String, String>> legends) {
        return Base64.getEncoder().encodeToString(FieldMetadata.encode(columns, legends));
    }

    /** The legends in the value of {@link #PROPERTY}, by the names of their columns. */
    static Map<String, SlotLegend> decodeAll(String property) {
        Map<String, SlotLegend> legends = new HashMap<>();
        FieldMetadata.decode(Base64.getDecoder().decode(property)).forEach((column, metadata) -> {
            if (SHARED.equals(metadata.get(LAYOUT))) {
                legends.put(column, decode(metadata));
            }
        });
        return legends;
    }

    static RowType storedType(DataType value, int slots) {
        List<Field> fields = new ArrayList<>(List.of(new Field(0, MAPPING, new ArrayType(SimpleType.INT), true)));
        for (int slot = 0; slot < slots; slot++) {
            fields.add(new Field(fields.size(), "__col_" + slot, value, true));
        }
        fields.add(new Field(fields.size(), OVERFLOW, new MapType(SimpleType.INT, value), true));
        return new RowType(fields);
    }

    static Map<String, String> describe(
            Map<String, Integer> ids, List<BitSet> slotsById, BitSet overflowed, int slots, int widestRow) {
        StringJoiner names = new StringJoiner(",", "{", "}");
        ids.forEach((name, id) ->
                names.add('"' + new String(JsonStringEncoder.getInstance().quoteAsString(name)) + "\":" + id));
        StringJoiner places = new StringJoiner(",", "{", "}");
        for (int id = 0; id < slotsById.size(); id++) {
            if (!slotsById.get(id).isEmpty()) {
                places.add("\"" + id + "\":" + array(slotsById.get(id)));
            }
        }
        byte[] json = names.toString().getBytes(StandardCharsets.UTF_8);
        byte[] packed = new byte[BlockCodec.mostCompressedBytes(json.length)];
        int length = BlockCodec.ZSTD.compress(json, 0, json.length, 1, packed);
        return Map.ofEntries(
                Map.entry(LAYOUT, SHARED),
                Map.entry(PREFIX + "version", "1"),
                Map.entry(PREFIX + "field-dict", new String(packed, 0, length, StandardCharsets.ISO_8859_1)),
                Map.entry(PREFIX + "field-dict-compression", "zstd"),
                Map.entry(PREFIX + "field-dict-original-size", String.valueOf(json.length)),
                Map.entry(PREFIX + "field-columns", places.toString()),
                Map.entry(PREFIX + "overflow-set", array(overflowed)),
                Map.entry(PREFIX + "num-columns", String.valueOf(slots)),
                Map.entry(PREFIX + "max-row-width", String.valueOf(widestRow)));
    }

    private static String array(BitSet numbers) {
        return numbers.stream().mapToObj(String::valueOf).collect(Collectors.joining(",", "[", "]"));
    }

    private static SlotLegend decode(Map<String, String> metadata) {
        String version = required(metadata, "version");
        if (!version.equals("1")) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED, "Version " + version + " of shared-shredding maps is not supported");
        }
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNameLength(Integer.MAX_VALUE)
                        .build())
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .build();
        Map<Integer, byte[]> keys = new HashMap<>();
        try (JsonParser json = factory.createParser(new String(dictionary(metadata), StandardCharsets.UTF_8))) {
            Corruption.check(json.nextToken() == JsonToken.START_OBJECT, "the keys of a map are no JSON object");
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                keys.put(json.nextIntValue(-1), key.getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("the keys of a map are not JSON", e);
        }
        return new SlotLegend(Integer.parseInt(required(metadata, "num-columns")), keys);
    }

    private static byte[] dictionary(Map<String, String> metadata) {
        byte[] packed = required(metadata, "field-dict").getBytes(StandardCharsets.ISO_8859_1);
        String codec = metadata.getOrDefault(PREFIX + "field-dict-compression", "zstd");
        if (codec.equals("none")) {
            return packed;
        }
        byte[] json = new byte[Integer.parseInt(required(metadata, "field-dict-original-size"))];
        int header = codec.equals("lz4") ? LZ4_HEADER : 0;
        int length = (header > 0 ? BlockCodec.LZ4 : BlockCodec.ZSTD)
                .decompress(packed, header, packed.length - header, json, 0, json.length);
        Corruption.check(length == json.length, "the keys of a map have another size than it records");
        return json;
    }

    private static String required(Map<String, String> metadata, String key) {
        String value = metadata.get(PREFIX + key);
        if (value == null) {
            throw new Corruption("a shared-shredding map lacks its " + key);
        }
        return value;
    }
}
