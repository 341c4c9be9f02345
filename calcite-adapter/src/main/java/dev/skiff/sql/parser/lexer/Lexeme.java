package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.generated.Token;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.parser.SqlParserPos;

/** A token, with what the hand-written readers need besides the kind that the generated grammar goes by. */
public final class Lexeme extends Token {
    /** What the characters are, whatever they mean at their place. */
    public enum Form {
        WORD,
        QUOTED_NAME,
        STRING,
        BINARY,
        NUMBER,
        /** A number with a suffix, such as {@code 1L}. Its text is the type, and its image the number. */
        TYPED_NUMBER,
        SYMBOL,
        /** Characters that make no token. */
        INVALID,
        END
    }

    public final Form form;
    /** A word in upper case, the content of a quoted token, or what is wrong with an invalid one. */
    public final String text;

    public final int start;
    public final int end;
    /** The position among the tokens of the statement. */
    public int index;
    /** The contents of the hint comments right before this token that no reader has taken yet. */
    public List<String> hints = List.of();

    Lexeme(Form form, String text, String image, int start, int end) {
        this.form = form;
        this.text = text;
        this.image = image;
        this.start = start;
        this.end = end;
    }

    /** Whether this is the given upper-case word or symbol. */
    public boolean is(String expected) {
        return (form == Form.WORD || form == Form.SYMBOL) && text.equals(expected);
    }

    public boolean isAny(String... expected) {
        for (String one : expected) {
            if (is(one)) {
                return true;
            }
        }
        return false;
    }

    public boolean isName() {
        return form == Form.QUOTED_NAME || (form == Form.WORD && !Keywords.isReserved(text));
    }

    public SqlParserPos position() {
        return new SqlParserPos(beginLine, beginColumn, endLine, endColumn);
    }

    /** Another token in this one's place. */
    public Lexeme as(Form newForm, String newText) {
        return placed(new Lexeme(newForm, newText, newText, start, end), this);
    }

    /** This token, reaching to the end of a later one. */
    Lexeme through(Lexeme last) {
        return placed(new Lexeme(form, text, image, start, last.end), last);
    }

    private Lexeme placed(Lexeme copy, Lexeme last) {
        copy.hints = Stream.of(this, last)
                .distinct()
                .flatMap(token -> token.hints.stream())
                .toList();
        copy.beginLine = beginLine;
        copy.beginColumn = beginColumn;
        copy.endLine = last.endLine;
        copy.endColumn = last.endColumn;
        return copy;
    }
}
