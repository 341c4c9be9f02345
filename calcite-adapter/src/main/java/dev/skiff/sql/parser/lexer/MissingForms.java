package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.lexer.Lexeme.Form;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Names the forms of query that other engines have and Skiff lacks, once a token has been found that nothing accepts. */
public final class MissingForms {
    private MissingForms() {}

    /** Null if the token is a plain mistake. It must not be the end token. */
    public static @Nullable String refusal(List<Lexeme> tokens, Lexeme culprit) {
        Lexeme before = tokens.get(Math.max(0, culprit.index - 1));
        Lexeme after = tokens.get(culprit.index + 1);
        if (culprit.is("INTO")) {
            return "SELECT INTO is not supported; use CREATE TABLE ... AS SELECT";
        }
        if (culprit.is("PERCENT") && after.isAny("ROW", "ROWS")) {
            return "FETCH with PERCENT is not supported; give a number of rows, or use QUALIFY";
        }
        if (culprit.is("USING") && before.is(")") && after.form == Form.STRING) {
            return "TRANSFORM ... USING is not supported: Skiff runs no scripts";
        }
        if ((culprit.is("|") && after.is(">")) || (before.is("|") && culprit.is(">"))) {
            return "The pipe operator |> is not supported; write the steps as queries of WITH";
        }
        if ((before.is("START") && culprit.is("WITH"))
                || (before.is("CONNECT") && culprit.is("BY"))
                || (culprit.is("CONNECT") && after.is("BY"))) {
            return "CONNECT BY is not supported; use WITH RECURSIVE";
        }
        // The word is the culprit itself, or has passed for an alias or a function, whose parentheses are still open.
        String refusal = after.is("(") ? ofCall(culprit) : null;
        for (int i = culprit.index - 1, closed = 0; i > 0 && refusal == null; i--) {
            closed += tokens.get(i).is(")") ? 1 : tokens.get(i).is("(") ? -1 : 0;
            if (closed < 0) {
                refusal = ofCall(tokens.get(i - 1));
                closed = 0;
            }
        }
        return refusal;
    }

    private static @Nullable String ofCall(Lexeme word) {
        return switch (word.form == Form.WORD ? word.text : "") {
            case "MATCH_RECOGNIZE" -> "MATCH_RECOGNIZE is not supported; lag and lead compare neighbouring rows";
            case "JSON_TABLE" -> "JSON_TABLE is not supported; use json_each, or unnest with from_json";
            case "XMLTABLE" -> "XMLTABLE is not supported; use unnest with xpath";
            case "ML_PREDICT" -> "ML_PREDICT is not supported: Skiff has no models";
            default -> null;
        };
    }
}
