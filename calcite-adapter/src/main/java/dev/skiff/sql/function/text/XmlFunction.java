package dev.skiff.sql.function.text;

import dev.skiff.sql.function.cast.ScalarCasts;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Limits;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.storage.type.SimpleType;
import java.io.IOException;
import java.io.StringReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpression;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathFactoryConfigurationException;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** XPath 1.0 on XML text. A document may have no DOCTYPE, so that it can name no file or address, and expand no entity. */
public enum XmlFunction implements ScalarFunction {
    XPATH(
            "xpath(xml STRING, path STRING) ARRAY<STRING>",
            "The values of the texts and attributes that an XPath finds. An empty argument gives NULL, and a DOCTYPE an error.",
            "xpath('<a><b>1</b><b>2</b></a>', 'a/b/text()') => [1, 2]"),
    XPATH_STRING(
            "xpath_string(xml STRING, path STRING) STRING",
            "The text in the first match; empty if there is none.",
            "xpath_string('<a n=\"x\"/>', 'a/@n') => x"),
    XPATH_BOOLEAN(
            "xpath_boolean(xml STRING, path STRING) BOOLEAN",
            "Whether the path is true, or finds something.",
            "xpath_boolean('<a/>', 'a/b') => false"),
    XPATH_DOUBLE(
            "xpath_double, xpath_number(xml STRING, path STRING) DOUBLE",
            "The path's number; NaN if it has none.",
            "xpath_double('<a>1.5</a>', 'a') => 1.5"),
    XPATH_FLOAT(
            "xpath_float(xml STRING, path STRING) NUMBER",
            "The same as a FLOAT.",
            "xpath_float('<a>1.5</a>', 'a') => 1.5"),
    XPATH_LONG(
            "xpath_long(xml STRING, path STRING) BIGINT",
            "That number without its fraction; 0 for NaN.",
            "xpath_long('<a><b/><b/></a>', 'count(a/b)') => 2"),
    XPATH_INT("xpath_int(xml STRING, path STRING) INT", "The same as an INT.", "xpath_int('<a>1.5</a>', 'a') => 1"),
    XPATH_SHORT(
            "xpath_short(xml STRING, path STRING) NUMBER", "The same as a SMALLINT.", "xpath_short('<a/>', 'b') => 0");

    /** Being a constant, this can be read without loading the class. */
    public static final String NAMES =
            " xpath xpath_string xpath_boolean xpath_double xpath_number xpath_float xpath_long xpath_int xpath_short ";

    /** The JDK's XPath recurses over the levels of a document. */
    private static final int MAX_DEPTH = 500;

    private static final Pattern LITERAL_OR_NAME =
            Pattern.compile("'[^']*'|\"[^\"]*\"|([$A-Za-z_][\\w.-]*+(?::[\\w.-]++)?)\\s*+(\\()?");
    private static final String BEFORE_PARENTHESIS =
            " and or div mod comment text processing-instruction node last position"
                    + " count id local-name namespace-uri name string concat starts-with contains substring-before substring-after"
                    + " substring string-length normalize-space translate boolean not true false lang number sum floor ceiling round ";

    private record Tools(DocumentBuilder parser, XPathExpression path) {}

    private final Declaration declaration;

    XmlFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.XML, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        if (this == XPATH_FLOAT || this == XPATH_SHORT) {
            call.returns(this == XPATH_FLOAT ? SimpleType.FLOAT : SimpleType.SMALLINT);
        }
        return call.eachRow(row -> row.string(0).isEmpty() || row.string(1).isEmpty() ? null : result(row));
    }

    private Object result(Row row) {
        return switch (this) {
            case XPATH -> {
                NodeList nodes = (NodeList) evaluate(row, XPathConstants.NODESET);
                yield IntStream.range(0, Limits.checkArray(nodes.getLength()))
                        .mapToObj(i -> nodes.item(i).getNodeValue())
                        .toList();
            }
            case XPATH_STRING -> evaluate(row, XPathConstants.STRING);
            case XPATH_BOOLEAN -> evaluate(row, XPathConstants.BOOLEAN);
            case XPATH_DOUBLE, XPATH_FLOAT ->
                ScalarCasts.number(evaluate(row, XPathConstants.NUMBER), row.resultType());
            case XPATH_LONG, XPATH_INT, XPATH_SHORT ->
                ScalarCasts.number(((Number) evaluate(row, XPathConstants.NUMBER)).longValue(), row.resultType());
        };
    }

    private static Object evaluate(Row row, QName kind) {
        Tools tools = row.remember(row.string(1), () -> tools(row));
        try {
            return tools.path().evaluate(tools.parser().parse(new InputSource(new StringReader(row.string(0)))), kind);
        } catch (SAXException | IOException | XPathExpressionException e) {
            throw row.invalid(reason(e));
        }
    }

    /** The JDK's own implementations, whatever the host program has on its class path. */
    private static Tools tools(Row row) {
        try {
            DocumentBuilderFactory documents = DocumentBuilderFactory.newDefaultInstance();
            documents.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            documents.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            documents.setAttribute("jdk.xml.maxElementDepth", MAX_DEPTH);
            DocumentBuilder parser = documents.newDocumentBuilder();
            // The parser's own handler prints each error.
            parser.setErrorHandler(new DefaultHandler());
            XPathFactory paths = XPathFactory.newDefaultInstance();
            paths.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            return new Tools(parser, paths.newXPath().compile(xpathOnly(row)));
        } catch (XPathExpressionException e) {
            throw row.invalid("the path is not XPath: " + reason(e));
        } catch (ParserConfigurationException | XPathFactoryConfigurationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The JDK also knows some of XSLT's functions, one of which would show the host program's properties. */
    private static String xpathOnly(Row row) {
        Matcher parts = LITERAL_OR_NAME.matcher(row.string(1));
        while (parts.find()) {
            String name = parts.group(1);
            if (name != null
                    && (name.startsWith("$")
                            || (parts.group(2) != null && !BEFORE_PARENTHESIS.contains(" " + name + " ")))) {
                throw row.invalid(name + " is not known to XPath 1.0");
            }
        }
        return row.string(1);
    }

    private static String reason(Exception failure) {
        Throwable cause = failure.getCause();
        return String.valueOf((cause == null ? failure : cause).getMessage());
    }
}
