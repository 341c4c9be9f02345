package dev.skiff.storage.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.OpaqueType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SchemaJsonTest {
    private static final Location FILE = new Location("/t/schema/schema-0");
    private static final String SCHEMA = """
            {"version": 3, "id": 0, "highestFieldId": 8, "partitionKeys": [], "primaryKeys": [], "options": {},
             "comment": null, "later": [1.5, true, null], "fields": [
              {"id": 0, "name": "price", "type": "DECIMAL(5, 2) NOT NULL", "description": "in €", "defaultValue": "1"},
              {"id": 1, "name": "at", "type": "TIMESTAMP(3) WITH LOCAL TIME ZONE"},
              {"id": 2, "name": "codes", "type": {"type": "ARRAY NOT NULL", "element": "CHAR(3) NOT NULL"}},
              {"id": 3, "name": "extra", "type": "GEOMETRY"},
              {"id": 4, "name": "m", "type": {"type": "MAP", "key": "VARBINARY(9)", "value":
                {"type": "ROW", "fields": [{"id": 5, "name": "t", "type": "TIME(3)"}]}}},
              {"id": 6, "name": "bag", "type": {"type": "MULTISET", "element": "INT"}},
              {"id": 7, "name": "v", "type": {"type": "VECTOR", "element": "FLOAT", "length": 4}}]}
            """;

    @Test
    void keepsEveryTypeEvenThoseThatSkiffCannotRead() {
        TableSchema schema = decode(SCHEMA);
        assertThat(schema.rowType().types().subList(0, 4))
                .containsExactly(
                        new DecimalType(5, 2),
                        new TimestampType(3, true),
                        new ArrayType(new StringType(3, true), false),
                        new OpaqueType("GEOMETRY", "\"GEOMETRY\""));
        assertThat(schema.rowType().field(6).type()).isEqualTo(new ArrayType(SimpleType.FLOAT, true, 4));
        assertThat(schema.rowType().field(2).nullable()).isFalse();
        assertThat(SchemaJson.decode(FILE, SchemaJson.encode(schema))).isEqualTo(schema);
        assertThatThrownBy(() -> Features.checkWritable(schema)).hasMessageContaining("GEOMETRY column 'extra'");
    }

    @Test
    void olderVersionsGetTheDefaultsOfTheirTime() {
        assertThat(decode(SCHEMA.replace("\"version\": 3,", "")).options().asMap())
                .isEqualTo(Map.of("bucket", "1", "file.format", "orc"));
        assertThat(decode(SCHEMA.replace("\"version\": 3", "\"version\": 2"))
                        .options()
                        .asMap())
                .isEqualTo(Map.of("file.format", "orc"));
        assertThatThrownBy(() -> decode(SCHEMA.replace("\"version\": 3", "\"version\": 4")))
                .hasMessageContaining("version 4");
    }

    @Test
    void aDamagedSchemaGivesASchemaOrAnErrorThatNamesTheFile() {
        Random random = new Random(3);
        String alphabet = "(),\"{}[]: -019AEé";
        int refused = 0;
        for (int round = 0; round < 4000; round++) {
            StringBuilder text = new StringBuilder(SCHEMA);
            int position = random.nextInt(text.length());
            switch (round % 4) {
                case 0 -> text.setLength(position);
                case 1 -> text.deleteCharAt(position);
                case 2 -> text.insert(position, alphabet.charAt(random.nextInt(alphabet.length())));
                default -> text.setCharAt(position, alphabet.charAt(random.nextInt(alphabet.length())));
            }
            try {
                assertThat(decode(text.toString()).rowType().fields()).isNotEmpty();
            } catch (SkiffException e) {
                assertThat(e).hasMessageContaining("schema-0");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(1000);
    }

    private static TableSchema decode(String json) {
        return SchemaJson.decode(FILE, json.getBytes(StandardCharsets.UTF_8));
    }
}
