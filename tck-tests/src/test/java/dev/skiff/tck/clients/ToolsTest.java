package dev.skiff.tck.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.sf.jasperreports.engine.JasperCompileManager;
import net.sf.jasperreports.engine.JasperFillManager;
import net.sf.jasperreports.engine.JasperPrint;
import org.junit.jupiter.api.Test;
import schemacrawler.crawl.SchemaCrawler;
import schemacrawler.schema.Catalog;
import schemacrawler.schema.Table;
import schemacrawler.schemacrawler.LoadOptionsBuilder;
import schemacrawler.schemacrawler.SchemaCrawlerOptionsBuilder;
import schemacrawler.schemacrawler.SchemaInfoLevelBuilder;
import schemacrawler.schemacrawler.SchemaRetrievalOptionsBuilder;
import us.fatehi.utility.datasource.DatabaseConnectionSources;

class ToolsTest extends ClientTest {
    private static final String REPORT = """
            <jasperReport name="items" language="java" pageWidth="400" pageHeight="200" columnWidth="360">
              <parameter name="least" class="java.lang.Integer"/>
              <parameter name="seen" class="java.util.List"/>
              <query language="sql">SELECT name, value FROM items WHERE id >= $P{least} ORDER BY id</query>
              <field name="name" class="java.lang.String"/>
              <field name="value" class="java.math.BigDecimal"/>
              <detail><band height="20">
                <element kind="rectangle" x="0" y="0" width="100" height="20">
                  <printWhenExpression>$P{seen}.add($F{name} + " " + $F{value})</printWhenExpression>
                </element>
              </band></detail>
            </jasperReport>""";

    /** sqlline finds the jar on its class path, beside its own JLine. */
    @Test
    void sqllineRunsAScript() throws Exception {
        Path script = Files.writeString(
                warehouse.resolve("script.sql"),
                "!tables\n!dbinfo\n!primarykeys items\nUPDATE items SET name = 'rye' WHERE id = 2;\nSELECT name FROM items;\n");
        String sqlline = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.matches(".*(sqlline|jline|jansi|jna)[^/]*\\.jar"))
                .collect(Collectors.joining(File.pathSeparator));
        JavaProcess run = JavaProcess.run(
                "",
                List.of(
                        "-XX:TieredStopAtLevel=1",
                        "-Duser.home=" + warehouse,
                        "-cp",
                        sqlline + File.pathSeparator + Skiff.jar(),
                        "sqlline.SqlLine",
                        "-u",
                        url(),
                        "-n",
                        "",
                        "-p",
                        "",
                        "--outputformat=csv",
                        "--run=" + script));
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).contains("'items','TABLE'", "'pk_items'", "'rye'");
        assertThat(stored("items")).containsExactly(FIRST, "2 | rye | 40 | NULL | NULL");
    }

    @Test
    void schemaCrawlerReadsEverything() throws Exception {
        Logger.getLogger("").setLevel(Level.SEVERE);
        Catalog catalog = new SchemaCrawler(
                        DatabaseConnectionSources.fromDataSource(dataSource()),
                        SchemaRetrievalOptionsBuilder.builder()
                                .fromConnnection(skiff.connection())
                                .toOptions(),
                        SchemaCrawlerOptionsBuilder.newSchemaCrawlerOptions()
                                .withLoadOptions(LoadOptionsBuilder.builder()
                                        .withSchemaInfoLevel(SchemaInfoLevelBuilder.maximum())
                                        .toOptions()))
                .crawl();
        Table items = catalog.getTables().iterator().next();
        assertThat(items.getColumns())
                .extracting(column -> column.getName() + " " + column.getColumnDataType()
                        + (column.isPartOfPrimaryKey() ? " key" : ""))
                .containsExactly("id INTEGER key", "name STRING", "value DECIMAL", "date DATE", "seen TIMESTAMP");
    }

    /** The report draws a box for each row and notes its values, because text needs fonts that a server may lack. */
    @Test
    void jasperFillsAReport() throws Exception {
        List<Object> seen = new ArrayList<>();
        Map<String, Object> parameters = new HashMap<>(Map.of("least", 1, "seen", seen));
        JasperPrint print = JasperFillManager.fillReport(
                JasperCompileManager.compileReport(new ByteArrayInputStream(REPORT.getBytes(StandardCharsets.UTF_8))),
                parameters,
                skiff.connection());
        assertThat(print.getPages().get(0).getElements()).hasSize(2);
        assertThat(seen).containsExactly("tea 2.50", "null 40.00");
    }
}
