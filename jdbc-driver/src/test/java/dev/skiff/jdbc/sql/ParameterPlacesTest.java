package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A parameter may stand wherever a value may. */
class ParameterPlacesTest {
    private static Skiff skiff;

    @BeforeAll
    static void createTable(@TempDir Path warehouse) throws SQLException {
        skiff = Skiff.open(warehouse);
        skiff.execute("CREATE TABLE t (n INT, s STRING)", "INSERT INTO t VALUES (1, 'ab'), (2, 'cd'), (3, 'ce')");
    }

    @AfterAll
    static void close() throws SQLException {
        skiff.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        SELECT ?                                                              ; x   ; x
        SELECT ? + ?                                                          ; 2 3 ; 5
        SELECT s FROM t WHERE s LIKE ? GROUP BY s                             ; a%  ; ab
        SELECT n FROM t WHERE s ILIKE '%' || replace(?, '!', '!!') ESCAPE '!' ; D   ; 2
        SELECT ? || upper(?) || substring(s, ?) FROM t WHERE n = 1            ; x y 2 ; xYb
        SELECT CASE WHEN n > ? THEN ? ELSE ? END FROM t ORDER BY n            ; 2 a b ; b,b,a
        SELECT coalesce(?, s), nullif(n, ?) FROM t WHERE n = 1                ; z 1 ; z | NULL
        SELECT n FROM t WHERE n IN (?, ?) AND n BETWEEN ? AND ?               ; 1 2 2 9 ; 2
        SELECT n FROM t WHERE (? IS NULL OR s = ?) AND ? = n                  ; cd cd 2 ; 2
        SELECT n FROM t ORDER BY n LIMIT ? OFFSET ?                           ; 1 2 ; 3
        SELECT sum(n * ?), string_agg(s, ? ORDER BY s) FROM t HAVING count(*) > ? ; 2 / 1 ; 12 | ab/cd/ce
        SELECT sum(x) FROM (SELECT ? AS x FROM t)                             ; 2   ; 6
        SELECT lag(n, ?, ?) OVER (ORDER BY n) FROM t ORDER BY n               ; 2 0 ; 0,0,1
        SELECT sum(n) OVER (ORDER BY n ROWS ? PRECEDING) FROM t ORDER BY n    ; 1   ; 1,3,5
        SELECT n FROM t UNION SELECT ? ORDER BY 1 DESC LIMIT 1                ; 7   ; 7
        SELECT s FROM t JOIN (VALUES (?), (?)) v (n) USING (n)                ; 1 9 ; ab
        SELECT ? IN (SELECT n FROM t), (SELECT max(n) FROM t WHERE n < ?)     ; 3 3 ; true | 2
        SELECT (SELECT s FROM t i WHERE i.n > o.n ORDER BY n LIMIT ?) FROM t o WHERE n = 1 ; 1 ; cd
        SELECT * FROM UNNEST(ARRAY[?, ?])                                     ; a b ; a,b
        SELECT DATE '2020-01-01' + ? * INTERVAL '1' MONTH                     ; 2   ; 2020-03-01
        SELECT count(*) FROM t GROUP BY n / ? ORDER BY 1                      ; 2   ; 1,2
        """)
    void isDescribedAndBound(String query, String values, String rows) throws SQLException {
        try (PreparedStatement statement = skiff.connection().prepareStatement(query)) {
            int index = 0;
            for (String value : values.split(" ", -1)) {
                assertThat(statement.getParameterMetaData().getParameterType(++index))
                        .isNotEqualTo(Types.NULL);
                statement.setObject(index, value.matches("\\d") ? (Object) Integer.valueOf(value) : value);
            }
            assertThat(Skiff.rows(statement.executeQuery())).containsExactly(rows.split(",", -1));
        }
    }
}
