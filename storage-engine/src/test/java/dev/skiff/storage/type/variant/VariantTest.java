package dev.skiff.storage.type.variant;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.VariantType;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Vector;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class VariantTest {
    @Test
    void aValueIsItsNamesAndThenItsFieldsInTheirOrder() {
        assertThat(HexFormat.of().formatHex(encode("{\"b\": 300, \"a\": \"x\"}")))
                .isEqualTo("01020001026261" + "0202" + "0100" + "030005" + "102c01" + "0578");
    }

    @Test
    void damagedBytesGiveSomeValueOrAreReportedAsCorrupt() {
        byte[] whole = encode("{\"a\": [1, 2.5, 1e3, null, {\"b\": \"text\"}], \"c\": 12345678901234567890, \"d\": \""
                + "x".repeat(70) + "\"}");
        Random random = new Random(1);
        int reported = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            byte[] damaged = Arrays.copyOf(whole, trial % 9 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                Variant value = Variant.of(damaged, 0, damaged.length);
                new VariantBuilder().add(value);
                assertThat(value.toString()).isNotEmpty();
            } catch (SkiffException e) {
                assertThat(e.code()).isEqualTo(ErrorCode.CORRUPT_FILE);
                reported++;
            }
        }
        assertThat(reported).isGreaterThan(2000);
    }

    private static byte[] encode(String json) {
        return ((BytesVector) Vector.of(VariantType.VARIANT, VariantJson.parse(json))).getBytes(0);
    }
}
