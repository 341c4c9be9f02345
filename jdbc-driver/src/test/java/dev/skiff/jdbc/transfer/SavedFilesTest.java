package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Files as people and spreadsheets save them give the right rows, or a message that says what settles them. */
class SavedFilesTest extends FileScenario {
    @Test
    void aPointThatMayPartThousandsIsNotGuessed() throws Exception {
        for (String delimiter : new String[] {";", "\t"}) {
            Path file = csv("item;qty\r\nbolt;1.000\r\nnut;12.000\r\npin;980\r\n".replace(";", delimiter));
            for (String type : new String[] {"INT", "DOUBLE", "DECIMAL(9, 2)", "DECIMAL(9, 3)"}) {
                String columns = "item STRING, qty " + type;
                assertRefused(() -> load(columns, file), "line 2", "qty", "1.000", "decimal-separator");
                assertThat(load(columns, file, "'decimal-separator' = ','"))
                        .containsExactly("bolt | 1000", "nut | 12000", "pin | 980");
            }
            assertRefused(() -> read(file), "line 2", "qty", "1.000", "decimal-separator");
            assertThat(read(file, "decimal_separator => ','")).contains("nut | 12000");
            assertThat(read(file, "decimal_separator => '.'")).contains("nut | 12");
        }
        assertRefused(() -> read(csv("a;b\nx;1.234\n")), "decimal-separator");
        assertRefused(() -> read(csv("a\tb\nx\t1.234\ny\t2.345,5\n")), "decimal-separator");
    }

    @Test
    void aPointThatPlainlyStartsAFractionNeedsNoOption() throws Exception {
        assertThat(read(csv("a,b\nx,1.250\ny,2.375\n"))).containsExactly("x | 1.25", "y | 2.375");
        assertThat(read(csv("a;b\n" + "x;1.250\n".repeat(5000) + "y;0.375\n"))).endsWith("y | 0.375");
        assertThat(load("a STRING, b DECIMAL(9, 3)", csv("a;b\nx;1.250\n"))).containsExactly("x | 1.25");
        assertThat(load("a INT", csv("a\n12.0\n1234.000\n"))).containsExactly("12", "1234");
    }

    @Test
    void theNumbersOfJsonAreBeyondDoubt() throws Exception {
        Path file = write("in.jsonl", "{\"n\": 1.000, \"d\": 1.234, \"a\": [1.234], \"s\": \"1,5\"}");
        assertThat(load("n INT, d DOUBLE, a ARRAY<DOUBLE>, s DOUBLE", file, "'decimal-separator' = ','"))
                .containsExactly("1 | 1.234 | [1.234] | 1.5");
        assertThat(load("n INT, d DOUBLE, a ARRAY<DOUBLE>, s STRING", file))
                .containsExactly("1 | 1.234 | [1.234] | 1,5");
        assertRefused(() -> load("n INT", write("in.jsonl", "{\"n\": \"1.000\"}")), "decimal-separator");
    }

    @Test
    void aDatePatternDropsNothingThatItReads() throws Exception {
        Path file = csv("id,seen\r\n1,03/04/2026 09:05\r\n");
        String columns = "id INT, seen TIMESTAMP";
        assertRefused(() -> load(columns, file, "'date-format' = 'dd/MM/yyyy hh:mm'"), "hh needs a", "HH");
        assertRefused(() -> load(columns, file, "'date-format' = 'dd/MM/yyyy hh:mm[ a]'"), "time of day");
        assertRefused(() -> load(columns, file, "'date-format' = 'dd/mm/yyyy'"), "MM is the month");
        assertRefused(() -> load(columns, file, "'date-format' = 'dd/MM/YYYY'"), "yyyy is the year");
        assertThat(load(columns, file, "'date-format' = 'dd/MM/yyyy HH:mm'"))
                .containsExactly("1 | 2026-04-03 09:05:00");
        assertThat(load(columns, file, "'date-format' = 'dd/MM/yyyy'")).containsExactly("1 | 2026-04-03 09:05:00");
        assertThat(load("t TIMESTAMP", csv("t\n3/4/2026 09:05 +01:00\n"), "'date-format' = 'dd/MM/yyyy HH:mm XXX'"))
                .containsExactly("2026-04-03 10:05:00");
        assertThat(load("t TIMESTAMP", csv("t\n3/4/2026 09:05 PM\n"), "'date-format' = 'dd/MM/yyyy HH:mm'"))
                .containsExactly("2026-04-03 21:05:00");
        assertRefused(() -> load("d DATE", csv("d\n03/04/26\n"), "'date-format' = 'dd/MM/yyyy'"), "century");
        assertThat(read(csv("id,d\n1234567,20260403\n"), "date_format => 'yyyyMMdd'"))
                .containsExactly("1234567 | 2026-04-03");
    }

    @Test
    void aColumnIsReadInOneOrderOfDayAndMonth() throws Exception {
        Path file = csv("id,day\r\n1,04.13.2026\r\n2,05.02.2026\r\n");
        assertRefused(() -> read(file), "04.13.2026", "05.02.2026", "date-format");
        assertRefused(() -> load("id INT, day DATE", file), "date-format");
        assertThat(read(file, "date_format => 'MM.dd.yyyy'")).containsExactly("1 | 2026-04-13", "2 | 2026-05-02");
        assertRefused(() -> read(csv("day\n13/04/2026\n04/14/2026\n")), "date-format");
        assertRefused(() -> read(csv("day\n05.02.2026\n"), "date_format => 'MM/dd/yyyy'"), "date-format");

        Path late = csv("day\n" + "05.02.2026\n".repeat(30_000) + "04.13.2026\n");
        assertRefused(() -> skiff.query(reading(late) + " LIMIT 1"), "date-format");
        assertRefused(() -> load("day DATE", late), "date-format");
    }

    @Test
    void whatOnlyResemblesADateOrABooleanStaysText() throws Exception {
        assertThat(read(csv("id,country\r\n1,NO\r\n2,NO\r\n"))).containsExactly("1 | NO", "2 | NO");
        assertThat(read(csv("id,member\n1,NO\n2,yes\n"))).containsExactly("1 | false", "2 | true");
        assertThat(read(csv("app,version\r\neditor,1.2.10\r\nviewer,2.0.11\r\n")))
                .containsExactly("editor | 1.2.10", "viewer | 2.0.11");
        assertThat(read(csv("a,b\n20-45-77,1-2-2026 draft\n"))).containsExactly("20-45-77 | 1-2-2026 draft");
        assertRefused(() -> read(csv("a\n13.04.26\n")), "century", "date-format", "all-text");
    }

    @Test
    void aHeaderThatLacksNamesCostsNoRow() throws Exception {
        Path half = csv("name,city,,\r\nKettle,Oslo,steel,new\r\nLamp,Lyon,glass,old\r\n");
        for (String[] arguments : new String[][] {{}, {"header => true"}}) {
            assertThat(columns(half, arguments))
                    .containsExactly("name STRING", "city STRING", "column3 STRING", "column4 STRING");
            assertThat(read(half, arguments))
                    .containsExactly("Kettle | Oslo | steel | new", "Lamp | Lyon | glass | old");

            Path labelled = write("r.txt", "name\tcity\nr1\tKettle\tOslo\nr2\tLamp\tLyon\n");
            assertRefused(() -> read(labelled, arguments), "line 2", "3 fields", "row labels");
        }
        assertRefused(() -> read(csv("name,,\nKettle,1,2\nLamp,3,4\n"), "header => true"), "skip-lines");

        Path indexed = csv(",id,name\n0,1,a\n");
        assertRefused(() -> load("id INT, name STRING", indexed), "column 1 has no name in the header");
        assertThat(columns(indexed)).containsExactly("column1 BIGINT", "id BIGINT", "name STRING");
    }

    @Test
    void oneColumnWithCommasIsNotCutInTwo() throws Exception {
        Path names = csv("name\r\nKettle, blue\r\nLamp, red\r\n");
        assertRefused(() -> read(names), "a value with ',' in it needs quotes");
        assertThat(read(names, "delimiter => 'tab'")).containsExactly("Kettle, blue", "Lamp, red");
        assertRefused(() -> read(csv("tags\na|b|c\nd|e|f\n")), "needs quotes");
        assertThat(read(export("SELECT 'a|b|c' AS tags", "out.csv"))).containsExactly("a|b|c");

        Path lengths = csv("m\r\n1,5\r\n2,5\r\n");
        assertThat(load("m DOUBLE", lengths, "'decimal-separator' = ','")).containsExactly("1.5", "2.5");
        assertThat(read(lengths, "decimal_separator => ','")).containsExactly("1.5", "2.5");
    }

    @Test
    void linesAboveTheHeaderArePassedOverOnlyIfTheyAreTitles() throws Exception {
        Path block = csv("Shop,Oslo\r\n,\r\nid,qty\r\n1,2\r\n2,3\r\n");
        assertRefused(() -> read(block), "[Shop, Oslo]", "[id, qty]", "skip-lines", "0 or 2");
        assertThat(read(block, "skip_lines => 2")).containsExactly("1 | 2", "2 | 3");
        assertThat(read(block, "skip_lines => 0")).hasSize(3);
        assertThat(load("id INT, qty INT", block)).containsExactly("1 | 2", "2 | 3");

        assertRefused(() -> read(csv("# Oslo, in May\nid,qty\n1,2\n")), "skip-lines");
        assertThat(read(csv("Shop,Oslo,,\nid,a,b,c\n1,x,y,z\n"))).containsExactly("1 | x | y | z");
        assertThat(read(csv("Stock,,\nname,city,note\nLamp,Lyon,old\n"))).containsExactly("Lamp | Lyon | old");
        assertRefused(() -> load("id INT, qty INT", csv("1,2\n2,3\nid,qty\n")), "line 3", "skip-lines");

        Path quoted = csv("\"Stock\" in May\nid,qty\n1,2\nx,3\n");
        assertRefused(() -> load("id INT, qty INT", quoted, "'skip-lines' = '1'"), "line 4", "'x'");
        assertRefused(() -> read(quoted, "skip_lines => 99"), "skip-lines");
    }

    @Test
    void utf16IsToldWhichEncodingToSet() throws Exception {
        String columns = "id INT, name STRING";
        Path text =
                Files.writeString(folder.resolve("in.txt"), "\uFEFFid\tname\r\n1\t水壶\r\n", StandardCharsets.UTF_16LE);
        Path json = Files.writeString(
                folder.resolve("in.json"), "\uFEFF[{\"id\":1,\"name\":\"水壶\"}]\r\n", StandardCharsets.UTF_16LE);
        assertRefused(() -> read(text), "'encoding' = 'UTF-16'");
        for (Path file : new Path[] {text, json}) {
            assertRefused(() -> load(columns, file), "'encoding' = 'UTF-16'");
            assertThat(load(columns, file, "'encoding' = 'UTF-16'")).containsExactly("1 | 水壶");
        }
    }

    @Test
    void jsonMayBeEditedByHandButNotCutOff() throws Exception {
        assertThat(load("id INT", write("in.json", "// ids\n[{\"id\": 1,},]"))).containsExactly("1");
        assertRefused(() -> load("id INT", write("in.json", "[{\"id\": 1},\n{\"id\": 2}")), "line 2", "file ends");
    }

    @Test
    void aRowOfTotalsAndAStrayValueArePointedOut() throws Exception {
        Path totals = csv("item,qty\nbolt,1\nnut,2\nTotal,3\n");
        skiff.execute("CREATE TABLE stock (item STRING, qty INT)");
        assertThat(warning("COPY stock FROM '" + totals + "'")).contains("line 4", "'Total'");
        assertThat(warning(reading(totals))).contains("line 4", "'Total'");
        assertThat(warning(reading(csv("item,qty\nbolt,n/a\nnut,2\n")))).contains("line 2", "qty", "'n/a'");
        assertThat(warning(reading(csv("item,qty\nbolt,1\nnut,2\n")))).isEmpty();
    }

    @Test
    void aCarriageReturnInsideQuotesDoesNotSwallowTheNextLine() throws Exception {
        assertThat(read(csv("id,note\n1,\"a\rb\"\n2,c\n"))).hasSize(2).endsWith("2 | c");
    }
}
