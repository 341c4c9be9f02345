package dev.skiff.sql.transfer.csv;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.skiff.sql.function.text.Utf8;
import dev.skiff.sql.transfer.FileOption;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Storage;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the scanner against FastCSV, on files that span many buffers. */
class CsvScannerTest {
    private static final UserFile FILE = new UserFile(null, Storage.of("in.csv").location(), 0);
    private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r");
    private static final List<String> TEXTS =
            List.of("a", "bc", "0123456789", "é", "数", "🚢", "¢", " ", "\t", "\0", "x\"");

    private final Random random = new Random(5);

    @Test
    void soundFilesGiveTheSameFieldsAndLines() {
        for (int round = 0; round < 24; round++) {
            char delimiter = ",\t§".charAt(round % 3);
            boolean spaced = round % 2 == 0;
            StringBuilder text = new StringBuilder();
            while (text.length() < 40_000) {
                text.append(field(delimiter, spaced));
                text.append(random.nextInt(4) == 0 ? pick(LINE_ENDS) : delimiter);
            }
            check(text.toString(), delimiter, spaced, round < 18 ? "UTF-8" : "UTF-16");
        }
    }

    @Test
    void anyShortTextIsReadOrRefusedAlike() {
        List<String> pieces = List.of("a", "é", " ", ",", ",", "\"", "\"", "\n", "\r");
        for (int round = 0; round < 3000; round++) {
            check(several(pieces, 10), ',', round % 2 == 0, "UTF-8");
        }
    }

    @Test
    void mostlyPlainFilesAreReadOrRefusedAlike() {
        List<String> usual = List.of("", "7", "café", "0123456789 0123456789", "\"\"", "\"a,b\"", "\"\"\"a\"\",\"\"\"");
        List<String> odd = List.of("a\"b", "\"a\nb\"", "\"a\"b", "a\tb", "\0", "\"", "\"a\" ");
        for (int round = 0; round < 400; round++) {
            StringBuilder text = new StringBuilder();
            while (text.length() < 1500) {
                text.append(pick(random.nextInt(150) == 0 ? odd : usual));
                text.append(random.nextInt(5) == 0 ? pick(LINE_ENDS) : ",");
            }
            char delimiter = round % 4 == 0 ? '\t' : ',';
            String file = text.toString().replace(',', delimiter);
            assertThat(records(file, delimiter, false, "UTF-8", true))
                    .as(() -> escaped(file))
                    .isEqualTo(records(file, delimiter, false, "UTF-8", false));
        }
    }

    @Test
    void aBufferMayEndAtAnyByte() {
        for (int shift = 0; shift < 24; shift++) {
            check("a".repeat((32 << 10) - shift) + "§\"b\"\"\r\n\"§\"c\"\r\nd\r\n", '§', false, "UTF-8");
            check(
                    "a,b\r\n".repeat((32 << 10) / 5 - 4) + "a".repeat(shift) + ",\"b\"\"\"\r\nd\r\n",
                    ',',
                    false,
                    "UTF-8");
        }
    }

    @Test
    void bytesThatAreNoTextAreFoundAsJavaFindsThem() {
        int[] edges = {'a', 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC2, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5, 0xFF};
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = new byte[1 + random.nextInt(4)];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) edges[random.nextInt(edges.length)];
            }
            boolean valid =
                    Arrays.equals(new String(bytes, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8), bytes);
            assertThat(Utf8.endOfValid(bytes, 0, bytes.length) == bytes.length).isEqualTo(valid);
        }
    }

    private String field(char delimiter, boolean spaced) {
        if (random.nextInt(3) > 0) {
            return several(TEXTS, 4);
        }
        String blanks = spaced ? " ".repeat(random.nextInt(3)) : "";
        return blanks
                + '"'
                + several(List.of("\"\"", "\n", "\r\n", "\r", "text", "数", "" + delimiter), 8)
                + '"'
                + blanks;
    }

    private List<String> records(String text, char delimiter, boolean spaced, String encoding, boolean shortcut) {
        FileOptions options = FileOptions.parse(Map.of("encoding", encoding), FileOption.Use.LOAD);
        List<String> found = new ArrayList<>();
        InputStream content = new ByteArrayInputStream(text.getBytes(options.encoding()));
        try (CsvScanner scanner = new CsvScanner(FILE, delimiter, spaced, options, content)) {
            if (shortcut) {
                scanner.useShortcut();
            }
            for (CsvBlock block = scanner.next(50); block != null; block = scanner.next(50)) {
                assertThat(block.firstFaulty()).isEqualTo(block.size());
                for (int record = 0; record < block.size(); record++) {
                    found.add(block.line(record) + ": " + withoutLoneReturns(shown(block.texts(record), spaced)));
                }
            }
        } catch (SkiffException e) {
            found.add(e.getMessage().contains("never closed") ? "open" : "refused");
        }
        return found;
    }

    private void check(String text, char delimiter, boolean spaced, String encoding) {
        List<String> found = records(text, delimiter, spaced, encoding, true);
        assertThat(records(text, delimiter, spaced, encoding, false)).isEqualTo(found);
        List<String> expected = expected(text, delimiter, spaced);
        for (int i = 0; i < Math.min(found.size(), expected.size()); i++) {
            assertThat(escaped(found.get(i)))
                    .as(() -> "spaced: " + spaced + ", in " + escaped(text))
                    .isEqualTo(escaped(expected.get(i)));
        }
        assertThat(found.size()).as(() -> escaped(text)).isEqualTo(expected.size());
    }

    /** FastCSV lets a quote run to the end of the file, which a last line shows. */
    private static List<String> expected(String text, char delimiter, boolean spaced) {
        List<String> records = new ArrayList<>();
        try {
            CsvReader.builder()
                    .fieldSeparator(delimiter)
                    .trimWhitespacesAroundQuotes(spaced)
                    .skipEmptyLines(false)
                    .allowExtraFields(true)
                    .allowMissingFields(true)
                    .ofCsvRecord(withoutLoneReturns(text + "\nEND"))
                    .forEach(record -> {
                        String last = record.getField(record.getFieldCount() - 1);
                        if (last.endsWith("\nEND")) {
                            records.add("open");
                        } else if (!last.equals("END")) {
                            records.add(record.getStartingLineNumber() + ": " + shown(record.getFields(), spaced));
                        }
                    });
        } catch (CsvParseException e) {
            records.add("refused");
        }
        return records;
    }

    /** FastCSV keeps the space after a delimiter. */
    private static String shown(List<String> fields, boolean spaced) {
        return fields.stream()
                .map(field -> spaced ? field.stripLeading() : field)
                .collect(Collectors.joining("|"));
    }

    /** After one inside quotes, FastCSV overlooks the next line feed. */
    private static String withoutLoneReturns(String text) {
        return text.replaceAll("\r(?!\n)", "\n");
    }

    private static String escaped(String text) {
        return text.replace("\r", "<CR>").replace("\n", "<LF>");
    }

    private String several(List<String> pieces, int most) {
        return Stream.generate(() -> pick(pieces))
                .limit(random.nextInt(most + 1))
                .collect(Collectors.joining());
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
