package dev.skiff.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.Parser;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A caret marks the cursor. With no word begun, only names are offered. */
class CompletionTest {
    private static Skiff skiff;
    private static Vocabulary vocabulary;

    @BeforeAll
    static void createTables(@TempDir Path folder) throws SQLException {
        skiff = Skiff.open(folder);
        skiff.execute(
                "CREATE TABLE orders (id INT, amount INT)",
                "CREATE TABLE o (other INT)",
                "CREATE DATABASE crm",
                "CREATE TABLE crm.people (name STRING)");
        vocabulary = new Vocabulary(skiff.connection());
    }

    @AfterAll
    static void close() throws SQLException {
        skiff.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT ^ FROM orders                                           | amount id orders
            SELECT * FROM orders x JOIN crm.people AS p ON p.^             | p.name
            SELECT o.^ FROM orders o, crm.people                           | o.amount o.id
            SELECT * FROM ^                                                | crm default o orders
            SELECT * FROM orders, crm.^                                    | crm.people
            .schema crm.^                                                  | crm.people
            USE ^                                                          | crm default
            SELECT * FROM o; SELECT ^ FROM crm.people; SELECT * FROM o     | name people
            SELECT id FROM orders UNION SELECT ^ FROM o                    | o other
            SELECT ^ FROM o WHERE other IN (SELECT id FROM orders)         | o other
            SELECT * FROM o WHERE EXISTS (SELECT 1 FROM crm.people WHERE ^ | name o other people
            SELECT * FROM o, (SELECT ^ FROM crm.people) p                  | name people
            SELECT ^ FROM (SELECT id AS k FROM orders) q                   | k q
            WITH big AS (SELECT id FROM orders) SELECT ^ FROM big          | big id
            WITH big AS (SELECT id FROM orders) SELECT * FROM ^            | big crm default o orders
            SELECT EXTRACT(YEAR FROM ^) FROM o -- FROM orders              | o other
            INSERT INTO o (^                                               | o other
            INSERT INTO o SELECT ^ FROM crm.people                         | name people
            UPDATE orders SET id = 1, ^                                    | amount id orders
            MERGE INTO o USING crm.people p ON ^                           | name o other p
            SELECT 'FROM ^' FROM orders                                    | ~~
            SELECT ^ FROM missing m                                        | m
            """)
    void onlyNamesInScopeAreOffered(String typed, String expected) {
        assertThat(String.join(" ", offers(typed)).replace("\"", "")).isEqualTo(expected);
    }

    @Test
    void functionsAreOfferedOnlyWhereAnExpressionCanStand() {
        assertThat(offers("SELECT a^ FROM orders")).contains("abs", "amount").doesNotContain("other");
        assertThat(offers("SELECT * FROM orders w^")).contains("where").doesNotContain("abs", "amount");
        assertThat(offers("SELECT * FROM o^")).contains("orders").doesNotContain("abs", "other");
    }

    private static List<String> offers(String typed) {
        List<Candidate> candidates = new ArrayList<>();
        vocabulary.complete(
                null,
                new Conversation.StatementEnds(skiff.connection())
                        .parse(typed.replace("^", ""), typed.indexOf('^'), Parser.ParseContext.COMPLETE),
                candidates);
        return candidates.stream().map(Candidate::value).toList();
    }
}
