package dev.skiff.tck.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.option.Option;
import dev.skiff.storage.option.Support;
import dev.skiff.storage.option.UnknownKey;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.orc.OrcConf;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.format.OrcOptions;
import org.apache.paimon.format.avro.AvroFileFormat;
import org.apache.paimon.format.csv.CsvOptions;
import org.apache.paimon.format.json.JsonOptions;
import org.apache.paimon.format.text.TextOptions;
import org.apache.paimon.globalindex.bitmap.BitmapGlobalIndexOptions;
import org.apache.paimon.globalindex.btree.BTreeIndexOptions;
import org.apache.paimon.globalindex.sorted.SortedIndexOptions;
import org.apache.paimon.iceberg.IcebergOptions;
import org.apache.paimon.options.ConfigOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The declared options are Paimon's, and those that are declared as followed are. */
class DeclarationsTest {
    private static final Pattern FAMILY_MEMBER =
            Pattern.compile("(.*#\\.map|.*#|parquet\\.bloom\\.filter)\\.([^#]+)#*");

    private static final Set<String> ORC_KEYS =
            Arrays.stream(OrcConf.values()).map(OrcConf::getAttribute).collect(Collectors.toSet());
    /** It only lets ALTER TABLE change another option, and so one of the checks is what reads it. */
    private static final String GUARD_ONLY = "deletion-vectors.modifiable";

    @ParameterizedTest
    @ValueSource(
            classes = {
                CoreOptions.class,
                IcebergOptions.class,
                OrcOptions.class,
                AvroFileFormat.class,
                CsvOptions.class,
                JsonOptions.class,
                TextOptions.class,
                BitmapGlobalIndexOptions.class,
                BTreeIndexOptions.class,
                SortedIndexOptions.class
            })
    void everyOptionOfPaimonIsDeclaredAsItHasIt(Class<?> holder) throws Exception {
        List<ConfigOption<?>> options = PaimonOptions.of(holder);
        assertThat(options).isNotEmpty();
        assertThat(PaimonOptions.differences(options)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.8.2", "1.3.1"})
    void everyOptionOfAnOlderReleaseIsKnown(String release) throws Exception {
        URL jar = Path.of("target", "paimon-releases", "paimon-bundle-" + release + ".jar")
                .toUri()
                .toURL();
        List<String> keys = new ArrayList<>();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader())) {
            for (Field field : loader.loadClass(CoreOptions.class.getName()).getFields()) {
                if (field.getType().getName().equals(ConfigOption.class.getName())) {
                    keys.add((String) field.getType().getMethod("key").invoke(field.get(null)));
                }
            }
        }
        assertThat(keys).isNotEmpty();
        assertThat(keys).filteredOn(key -> KnownOptions.find(key).isEmpty()).isEmpty();
    }

    @Test
    void everyOptionOfOrcIsKnown() {
        assertThat(ORC_KEYS).filteredOn(key -> KnownOptions.find(key).isEmpty()).isEmpty();
    }

    @Test
    void eachOptionIsDeclaredOnceWithANote() {
        assertThat(KnownOptions.all()).extracting(Option::key).doesNotHaveDuplicates();
        assertThat(KnownOptions.all()).allSatisfy(option -> {
            assertThat(option.note()).isNotBlank();
            assertThat(KnownOptions.find(option.key())).containsSame(option);
        });
    }

    /** ORC's writer is handed all the options, and finds its own among them. */
    @Test
    void eachFollowedOptionIsReadSomewhere() throws IOException {
        String source = sourceButDeclarationsAndChecks();
        assertThat(KnownOptions.all())
                .filteredOn(option -> option.support() == Support.FOLLOWED)
                .extracting(Option::key)
                .filteredOn(key -> !ORC_KEYS.contains(key) && !key.equals(GUARD_ONLY) && !isRead(key, source))
                .isEmpty();
    }

    @Test
    void aChangeOfSeparatorsOrCaseIsASlipThatNamesTheOption() {
        for (Option option : KnownOptions.all()) {
            String key = option.key();
            String slip = key.replace('-', '_').replace("e", "E");
            if (!key.contains("#") && KnownOptions.find(slip).isEmpty()) {
                assertThat(UnknownKey.of(slip)).isEqualTo(new UnknownKey(slip, UnknownKey.Kind.SLIP, key));
            }
        }
    }

    /** A key is spelled out, or is another's with a suffix that is, or is of a family whose members' ends are. */
    private static boolean isRead(String key, String source) {
        Matcher member = FAMILY_MEMBER.matcher(key);
        if (member.matches() && !source.contains('"' + key + '"')) {
            String suffix = member.group(2);
            return source.contains('"' + suffix + '"') || source.contains("\"." + suffix + '"');
        }
        return source.contains('"' + key + '"')
                || Stream.of(".per.level", ".strategy", ".specific-fs")
                        .anyMatch(suffix -> key.endsWith(suffix)
                                && source.contains('"' + suffix + '"')
                                && isRead(key.substring(0, key.length() - suffix.length()), source));
    }

    private static String sourceButDeclarationsAndChecks() throws IOException {
        StringBuilder source = new StringBuilder();
        for (String module : List.of("storage-engine", "calcite-adapter")) {
            try (Stream<Path> files = Files.walk(Path.of("..", module, "src", "main", "java"))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    if (!file.getParent().endsWith("option")
                            && !file.getFileName().toString().matches("(Option[A-Z].*|Features|GivenOptions)\\.java")) {
                        source.append(Files.readString(file));
                    }
                }
            }
        }
        return source.toString();
    }
}
