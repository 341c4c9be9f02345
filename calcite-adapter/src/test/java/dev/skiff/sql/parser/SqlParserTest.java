package dev.skiff.sql.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.parser.lexer.Script;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.dialect.AnsiSqlDialect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlParserTest {
    private static String text(SqlNode node) {
        return node.toSqlString(config -> config.withDialect(AnsiSqlDialect.DEFAULT)
                        .withAlwaysUseParentheses(false)
                        .withSelectListItemsOnSeparateLines(false)
                        .withClauseStartsLine(false))
                .getSql()
                .replace("`", "")
                .replaceAll("\\s+", " ");
    }

    private static SqlNode condition(String expression) {
        return ((SqlSelect) SqlParser.parseQuery("SELECT 1 FROM t WHERE " + expression, Dialect.SKIFF)).getWhere();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '#', textBlock = """
            EXTRACT(YEAR FROM date) ==> EXTRACT('year', date)
            POSITION('a' || b IN (name)) ==> POSITION('a' || b, name)
            SUBSTRING(s FROM 2 FOR 3) ==> SUBSTRING(s, 2, 3)
            TRIM(LEADING '0' FROM s) ==> ltrim(s, '0')
            TRIM(leading) ==> trim(leading)
            FLOOR(ts TO HOUR) ==> date_floor('hour', ts)
            {fn TIMESTAMPADD(SQL_TSI_DAY, -9, {d '2024-01-02' })} ==> TIMESTAMPADD('day', -9, CAST('2024-01-02' AS DATE))
            DATEDIFF(day, month) ==> DATEDIFF(day, month)
            -a.b[1]::text ==> - CAST(a.b[1] AS STRING)
            x BETWEEN '1'::int AND 2 AND y ==> x BETWEEN ASYMMETRIC CAST('1' AS INT) AND 2 AND y
            a LIKE 'x' || b ESCAPE '!' OR c ==> a LIKE 'x' || b ESCAPE '!' OR c
            a !~* 'x' AND b ==> NOT regexp_like(a, 'x', 'i') AND b
            ~a & b ==> bitand(bitnot(a), b)
            a || b IS NOT JSON ==> NOT json_valid(a || b)
            a != 0x01 ==> a <> X'01'
            INTERVAL '-1 02:03' DAY TO MINUTE ==> +(CAST('-1 day' AS INTERVAL DAY TO SECOND), CAST('-02 hour -03 minute' AS INTERVAL HOUR TO SECOND))
            INTERVAL n MONTHS ==> n * CAST('1 MONTH' AS INTERVAL YEAR TO MONTH)
            interval - 1 ==> interval - 1
            [1, 2][1] ==> array(1, 2)[1]
            CAST(x AS MAP<STRING, ARRAY<INT>>) ==> CAST(x AS MAP<STRING, ARRAY<INT>>)
            CURRENT_DATE ==> CURRENT_DATE()
            E'a\\\\b' ==> 'a\\b'
            """)
    void specialFormsBecomePlainCalls(String written, String meant) {
        assertThat(text(condition(written))).isEqualToIgnoringCase(meant);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "value",
                "date",
                "user",
                "default",
                "language",
                "year",
                "count",
                "position",
                "offset",
                "end",
                "rows",
                "range",
                "row",
                "limit",
                "desc",
                "filter",
                "over",
                "window",
                "partition",
                "interval",
                "time",
                "timestamp",
                "array",
                "map",
                "first",
                "current",
                "stream",
                "escape",
                "unknown",
                "any",
                "cube",
                "금액"
            })
    void mostKeywordsCanNameColumns(String word) {
        String sql = ("SELECT @, t.@, 1 AS @, CASE WHEN @ > 1 THEN @ END, SUM(@) OVER (PARTITION BY @ ORDER BY @ DESC"
                        + " ROWS 1 PRECEDING) FROM default.t$files t WHERE @ = 2 * @ GROUP BY @ ORDER BY @ LIMIT 1 OFFSET 1")
                .replace("@", word);
        assertThat(text(SqlParser.parseQuery(sql, Dialect.SKIFF))).startsWith("SELECT " + word + ", t." + word);
        for (String other : List.of("UPDATE t SET @ = @ WHERE @", "CREATE TABLE t (@ INT, PRIMARY KEY (@))")) {
            assertThat(SqlParser.parse(other.replace("@", word), Dialect.SKIFF)
                            .statement()
                            .toString())
                    .contains(word);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", textBlock = """
            VARCHAR ==> STRING
            character varying(7) ==> VARCHAR(7)
            BIT(1) ==> BOOLEAN
            DOUBLE PRECISION ==> DOUBLE
            TIMESTAMP ==> TIMESTAMP(6)
            timestamp(3) with time zone ==> TIMESTAMP(3) WITH LOCAL TIME ZONE
            NUMERIC(5) ==> DECIMAL(5, 0)
            BINARY ==> BYTES
            int[] ==> ARRAY<INT>
            STRUCT<x: LONG NOT NULL, y TEXT> ==> ROW<`x` BIGINT NOT NULL, `y` STRING>
            """)
    void readsEverySpellingOfAType(String written, String meant) {
        Statement.CreateTable create =
                (Statement.CreateTable) SqlParser.parse("CREATE TABLE t (c " + written + ")", Dialect.SKIFF)
                        .statement();
        assertThat(create.columns().get(0).field().type()).hasToString(meant);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '#', textBlock = """
            VALUES (DATE '2024-01-02', 1), (f(1), 2) ==> VALUES ROW(CAST('2024-01-02' AS DATE), 1), ROW(f(1), 2)
            VALUES ROW(1, 2), ROW(3, 4) ==> VALUES ROW(1, 2), ROW(3, 4)
            SELECT * FROM f('a', b => 1) ==> SELECT * FROM TABLE(f('a', b => 1))
            SELECT * FROM ((SELECT a FROM t) ORDER BY a) x ==> SELECT * FROM (SELECT a FROM t ORDER BY a) AS x
            SELECT a, b AS c, 1 + SUM(d) AS e FROM t GROUP BY ALL ==> SELECT a, b AS c, 1 + SUM(d) AS e FROM t GROUP BY 1, 2
            SELECT a FROM t GROUP BY a, b WITH ROLLUP ==> SELECT a FROM t GROUP BY ROLLUP(a, b)
            WITH x AS NOT MATERIALIZED (SELECT a) SELECT a FROM x ==> WITH x AS (SELECT a) SELECT a FROM x
            SELECT a FROM t rows WHERE a NOTNULL ==> SELECT a FROM t AS rows WHERE a IS NOT NULL
            SELECT a FROM t LIMIT 1, 2 + 3 ==> SELECT a FROM t OFFSET 1 ROWS FETCH NEXT 2 + 3 ROWS ONLY
            """)
    void otherEnginesClausesBecomeStandardOnes(String written, String meant) {
        assertThat(text(SqlParser.parseQuery(written, Dialect.SKIFF))).isEqualToIgnoringCase(meant);
    }

    @Test
    void gathersHintsAndTimeTravelIntoOneHint() {
        SqlNode query = SqlParser.parseQuery(
                "SELECT /*+ BROADCAST(x) */ * FROM t /*+ OPTIONS('a'='1') */ VERSION AS OF 3 x /*+ OPTIONS('b'='2') */",
                Dialect.SKIFF);
        assertThat(text(query))
                .contains("'a' = '1', 'scan.version' = '3', 'b' = '2'")
                .doesNotContain("BROADCAST");
        Statement.Insert insert = (Statement.Insert) SqlParser.parse(
                        "INSERT OVERWRITE t /*+ OPTIONS('k'='v') */ PARTITION (p = 1) VALUES (?, DEFAULT);",
                        Dialect.SKIFF)
                .statement();
        assertThat(insert.target().hints()).isEqualTo(Map.of("k", "v", Hints.TAKES_OVERWRITE_MODE, "true"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '#', textBlock = """
            SELECT a + FROM t ==> line 1, column 12, near "FROM t"
            SELECT a FROM t WHERE ==> at the end of the statement
            SELECT order FROM t ==> as a name, it needs quotes
            SELECT 'abc ==> the string that starts here never ends
            SELEC 1 ==> no statement starts with SELEC
            SELECT 1; SELECT 2 ==> only one statement
            SELECT /*+ OPTIONS('a'='b') */ 1 ==> belongs right after the name
            SELECT * FROM t /*+ OPTIONS('skiff.target'='b') */ ==> not a table option
            SELECT a INTO b FROM t ==> SELECT INTO is not supported
            CREATE TABLE t (a INTT) ==> INTT is not a data type
            INSERT INTO t SELECT STREAM * FROM u ==> never ends
            SELECT INTERVAL '1.5 months 2 days' ==> months are whole
            """)
    void saysWhereAndWhyAStatementIsWrong(String sql, String message) {
        assertThatThrownBy(() -> SqlParser.parse(sql, Dialect.SKIFF))
                .isInstanceOf(SkiffException.class)
                .hasMessageContaining(message);
    }

    @Test
    void longChainsBecomeShallowTrees() {
        String chain = IntStream.range(0, 20_000)
                .mapToObj(i -> "a LIKE 'x" + i + "' AND b BETWEEN 1 AND 2")
                .collect(Collectors.joining(" OR "));
        int depth = 0;
        for (SqlNode node = condition(chain); node instanceof SqlCall call; node = call.operand(0)) {
            depth++;
        }
        assertThat(depth).isEqualTo(17);
    }

    @Test
    void refusesWhatIsPastALimit() {
        for (String sql : List.of(
                "SELECT " + "(".repeat(100_000) + "1" + ")".repeat(100_000),
                "SELECT " + "NOT ".repeat(100_000) + "TRUE",
                "SELECT 1" + " + 1".repeat(100_000),
                "SELECT 1" + "::int".repeat(100_000),
                "SELECT " + "INTERVAL ".repeat(100_000) + "1 DAY",
                "SELECT CAST(1 AS " + "ARRAY<".repeat(100_000),
                "SELECT " + "CASE ".repeat(40) + "a" + " WHEN 1 THEN 1 WHEN 2 THEN 3 END".repeat(40),
                "SELECT 1 FROM t" + ", t".repeat(100_000))) {
            assertThatThrownBy(() -> SqlParser.parse(sql, Dialect.SKIFF), sql.substring(0, 30))
                    .isInstanceOfSatisfying(
                            SkiffException.class,
                            e -> assertThat(e.code()).isIn(ErrorCode.LIMIT_EXCEEDED, ErrorCode.SYNTAX_ERROR));
        }
    }

    @Test
    void mangledStatementsParseOrGetOurError() {
        List<String> words =
                List.of(("SELECT DISTINCT ON ( a ) a , SUM ( b ) FILTER ( WHERE c ) OVER ( ORDER BY d ROWS 1"
                                + " PRECEDING ) , x :: INT , INTERVAL '1' DAY , m [ 1 ] . f FROM t VERSION AS OF 1 LEFT JOIN u ON"
                                + " a BETWEEN 1 AND 2 OR NOT b LIKE 'x' ESCAPE '!' AND c IS NULL AND d IN ( 1 , ? ) UNION ALL"
                                + " VALUES ( CASE WHEN a THEN 1 END ) ORDER BY 1 LIMIT 2")
                        .split(" "));
        Random random = new Random(7);
        int refused = 0;
        for (int round = 0; round < 5000; round++) {
            String sql = words.stream()
                    .map(word -> random.nextInt(60) > 0
                            ? word
                            : random.nextBoolean() ? "" : words.get(random.nextInt(words.size())))
                    .collect(Collectors.joining(" "));
            try {
                SqlParser.parse(sql, Dialect.SKIFF);
            } catch (SkiffException e) {
                refused++;
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(sql, e);
            }
        }
        assertThat(refused).isBetween(1000, 4500);
    }

    @Test
    void splitsScriptsOutsideQuotesAndComments() {
        Script script = Script.split("\uFEFF-- a; b\r\nSELECT ';', \"a;\" /* ; */;;\r\n\r\nSELECT 'it''s\n;");
        assertThat(script.statements())
                .containsExactly(
                        new Script.Part("SELECT ';', \"a;\" /* ; */", 2), new Script.Part("SELECT 'it''s\n;", 4));
        assertThat(script.unfinished()).isTrue();
        assertThat(Script.split("SELECT 1; -- done").unfinished()).isFalse();
    }
}
