package dev.skiff.framework.flyway;

import java.io.IOException;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParserContext;
import org.flywaydb.core.internal.parser.ParsingContext;
import org.flywaydb.core.internal.parser.PeekingReader;
import org.flywaydb.core.internal.parser.Token;
import org.flywaydb.core.internal.parser.TokenType;

/** Cuts a migration into statements, past the semicolons in each of Skiff's kinds of quote. */
final class ScriptParser extends Parser {
    private static final String DOLLARS = "$$";

    ScriptParser(Configuration configuration, ParsingContext context) {
        super(configuration, context, DOLLARS.length());
    }

    @Override
    protected char getAlternativeIdentifierQuote() {
        return '`';
    }

    @Override
    protected boolean isAlternativeStringLiteral(String next) {
        return next.startsWith(DOLLARS) || next.regionMatches(true, 0, "E'", 0, 2);
    }

    @Override
    protected Token handleAlternativeStringLiteral(
            PeekingReader reader, ParserContext context, int position, int line, int column) throws IOException {
        boolean dollars = reader.peek(DOLLARS);
        reader.swallow(2);
        if (dollars) {
            reader.swallowUntilExcluding(DOLLARS);
            reader.swallow(DOLLARS.length());
        } else {
            reader.swallowUntilIncludingWithEscape('\'', true, '\\');
        }
        return new Token(TokenType.STRING, position, line, column, null, null, context.getParensDepth());
    }
}
