package dev.skiff.tck.model;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.BinaryVector;
import org.apache.paimon.data.Blob;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.variant.GenericVariant;

/** A type of column that holds one of the model's texts, which are a {@code v} and a number. */
enum Carrier {
    STRING("STRING", "%s"),
    VARIANT("VARIANT", "%s ->> 'text'"),
    MAP("MAP<STRING NOT NULL, STRING>", "%s['text']"),
    VECTOR("VECTOR<INT, 2>", "'v' || CAST(%s[2] AS STRING)"),
    BLOB("BYTES COMMENT '__BLOB_FIELD'", "CAST(CAST(%s AS BYTES) AS STRING)");

    final String declaration;
    private final String selection;

    Carrier(String declaration, String selection) {
        this.declaration = declaration;
        this.selection = selection;
    }

    /** The expression that gets the text out of a column. */
    String select(String column) {
        return selection.formatted(column);
    }

    String literal(String text) {
        return switch (this) {
            case STRING -> "'" + text + "'";
            case VARIANT -> "parse_json('" + json(text) + "')";
            case MAP -> "MAP['" + text + "', 'other', 'text', '" + text + "']";
            case VECTOR -> "ARRAY[0, " + number(text) + "]";
            case BLOB -> "x'" + HexFormat.of().formatHex(text.getBytes(StandardCharsets.UTF_8)) + "'";
        };
    }

    Object toPaimon(String text) {
        return switch (this) {
            case STRING -> BinaryString.fromString(text);
            case VARIANT -> GenericVariant.fromJson(json(text));
            case MAP -> new GenericMap(Map.of(BinaryString.fromString("text"), BinaryString.fromString(text)));
            case VECTOR -> BinaryVector.fromPrimitiveArray(new int[] {0, number(text)});
            case BLOB -> Blob.fromData(text.getBytes(StandardCharsets.UTF_8));
        };
    }

    String fromPaimon(InternalRow row, int position) {
        return switch (this) {
            case STRING -> row.getString(position).toString();
            case VARIANT -> row.getVariant(position).toJson().replaceAll(".*\"text\":\"(\\w+)\".*", "$1");
            case MAP -> {
                var map = row.getMap(position);
                int entry = map.keyArray().getString(0).toString().equals("text") ? 0 : 1;
                yield map.valueArray().getString(entry).toString();
            }
            case VECTOR -> "v" + row.getVector(position).getInt(1);
            case BLOB -> new String(row.getBlob(position).toData(), StandardCharsets.UTF_8);
        };
    }

    /** The second key differs from row to row, so that not all of a value is shredded. */
    private static String json(String text) {
        return "{\"text\": \"" + text + "\", \"" + text + "\": " + number(text) + "}";
    }

    private static int number(String text) {
        return Integer.parseInt(text.substring(1));
    }
}
