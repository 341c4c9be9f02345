package dev.skiff.storage.schema.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableDefinition;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.schema.evolution.SchemaChange.AddColumn;
import dev.skiff.storage.schema.evolution.SchemaChange.ChangeNullability;
import dev.skiff.storage.schema.evolution.SchemaChange.ChangeType;
import dev.skiff.storage.schema.evolution.SchemaChange.DropColumn;
import dev.skiff.storage.schema.evolution.SchemaChange.MoveColumn;
import dev.skiff.storage.schema.evolution.SchemaChange.Position;
import dev.skiff.storage.schema.evolution.SchemaChange.RemoveOption;
import dev.skiff.storage.schema.evolution.SchemaChange.RenameColumn;
import dev.skiff.storage.schema.evolution.SchemaChange.SetOption;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NewSchemasTest {
    private static final RowType HOME =
            RowType.of(new Field("city", StringType.STRING), new Field("zip", SimpleType.INT));
    private static final List<Field> COLUMNS = List.of(
            new Field("Id", SimpleType.INT),
            new Field("homes", new ArrayType(HOME)),
            new Field("n", SimpleType.INT),
            new Field("pt", StringType.STRING));

    @Test
    void idsAreGivenDepthFirstAndKeysFindTheirColumns() {
        TableSchema schema = create("primary-key", "PT, id", "sequence.field", " N ");
        assertThat(schema.rowType().fields()).extracting(Field::id).containsExactly(0, 1, 4, 5);
        assertThat(schema.primaryKeys()).containsExactly("pt", "Id");
        assertThat(schema.keyType().fields()).containsExactly(new Field(0, "Id", SimpleType.INT, false));
        assertThat(schema.options().asMap()).isEqualTo(Map.of("sequence.field", "n"));
    }

    @Test
    void aBucketedAppendTableGetsEveryColumnThatCanBeABucketKey() {
        assertThat(create("bucket", "4").options().string("bucket-key")).contains("Id,n");
    }

    @Test
    void aWholeRowKeepsItsFieldsByName() {
        RowType wanted = RowType.of(new Field("ZIP", SimpleType.BIGINT), new Field("country", StringType.STRING));
        TableSchema schema = alter(create(), new ChangeType(List.of("homes"), new ArrayType(wanted)));
        assertThat(home(schema).fields()).extracting(Field::id).containsExactly(3, 6);
        assertThat(schema.highestFieldId()).isEqualTo(6);
    }

    @Test
    void nestedFieldsChangeThroughArrays() {
        TableSchema schema = alter(
                create(),
                new DropColumn(List.of("homes", "element", "city")),
                new AddColumn(List.of("homes", "element"), new Field("city", SimpleType.INT), new Position.First()),
                new RenameColumn(List.of("homes", "element", "zip"), "code"),
                new MoveColumn(List.of("id"), new Position.After("n")));
        assertThat(home(schema).fields())
                .containsExactly(
                        new Field(6, "city", SimpleType.INT, true), new Field(3, "code", SimpleType.INT, true));
        assertThat(schema.rowType().names()).containsExactly("homes", "n", "Id", "pt");
    }

    @Test
    void optionsFollowARenamedColumnAndGoWithADroppedOne() {
        TableSchema schema =
                create("primary-key", "id,pt", "bucket", "2", "bucket-key", "id", "fields.n.stats-mode", "full");
        TableSchema renamed = alter(schema, new RenameColumn(List.of("id"), "k"), new RenameColumn(List.of("n"), "m"));
        assertThat(renamed.primaryKeys()).containsExactly("k", "pt");
        assertThat(renamed.options().asMap())
                .isEqualTo(Map.of("bucket", "2", "bucket-key", "k", "fields.m.stats-mode", "full"));
        assertThat(alter(renamed, new DropColumn(List.of("m"))).options().has("fields.m.stats-mode"))
                .isFalse();
    }

    @Test
    void aChangeThatChangesNothingMakesNoSchema() {
        TableSchema schema = create("owner", "me");
        assertThat(alter(schema, new SetOption("owner", "me"), new RemoveOption("absent")))
                .isSameAs(schema);
    }

    @Test
    void changesThatWouldHarmTheDataAreRefusedByName() {
        TableSchema schema = create("bucket", "2", "bucket-key", "n", "ignore-delete", "true");
        Map<SchemaChange, String> refused = Map.ofEntries(
                Map.entry(new DropColumn(List.of("pt")), "partition column 'pt'"),
                Map.entry(new DropColumn(List.of("n")), "'bucket-key'"),
                Map.entry(new ChangeType(List.of("n"), SimpleType.BIGINT), "'bucket-key'"),
                Map.entry(new ChangeType(List.of("id"), SimpleType.DATE), "no cast"),
                Map.entry(new RenameColumn(List.of("id"), "N"), "'N' already exists"),
                Map.entry(new RenameColumn(List.of("id"), "_KEY_x"), "_KEY_x"),
                Map.entry(new RenameColumn(List.of("n", "x"), "y"), "not a ROW"),
                Map.entry(new ChangeNullability(List.of("id"), false), "NOT NULL"),
                Map.entry(new RemoveOption("bucket"), "'bucket'"),
                Map.entry(new RemoveOption("ignore-delete"), "'ignore-delete'"),
                Map.entry(new SetOption("partition.legacy-name", "false"), "'partition.legacy-name'"),
                Map.entry(new SetOption("deletion-vectors.enabled", "true"), "modifiable"),
                Map.entry(new SetOption("scan.snapshot-id", "1"), "'scan.snapshot-id'"),
                Map.entry(new SetOption("metadata.iceberg.storage", "hive-catalog"), "iceberg"));
        refused.forEach((change, cause) -> assertThatThrownBy(() -> alter(schema, change))
                .isInstanceOf(SkiffException.class)
                .hasMessageContaining(cause));
    }

    @Test
    void hintsCannotMoveOrReinterpretFiles() {
        TableSchema schema = create("bucket", "2");
        for (String key : List.of(
                "bucket",
                "merge-engine",
                "data-file.path-directory",
                "data-file.external-paths",
                "path",
                "metadata.iceberg.storage")) {
            assertThatThrownBy(() -> schema.withOptions(Map.of(key, "3"))).hasMessageContaining("'" + key + "'");
        }
        assertThat(schema.withOptions(Map.of("bucket", "2", "write-only", "true"))
                        .options()
                        .flag("write-only"))
                .isTrue();
        assertThatThrownBy(() -> create("data-file.path-directory", "../other")).hasMessageContaining("inside");
    }

    private static RowType home(TableSchema schema) {
        RowType columns = schema.rowType();
        return (RowType) ((ArrayType) columns.field(columns.indexOf("homes")).type()).element();
    }

    private static TableSchema create(String... keysAndValues) {
        Map<String, String> options = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            options.put(keysAndValues[i], keysAndValues[i + 1]);
        }
        return NewSchemas.create(new TableDefinition(COLUMNS, List.of("pt"), List.of(), options, null));
    }

    private static TableSchema alter(TableSchema schema, SchemaChange... changes) {
        return NewSchemas.alter(schema, List.of(changes), true);
    }
}
