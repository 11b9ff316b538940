package io.namedlocks.spring.internal.declared;

import io.namedlocks.spi.LockNames;
import io.namedlocks.store.StoreSetupException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.NativeDetector;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.expression.Expression;
import org.springframework.expression.ExpressionException;
import org.springframework.expression.ParserContext;
import org.springframework.expression.TypedValue;
import org.springframework.expression.common.CompositeStringExpression;
import org.springframework.expression.spel.SpelCompilerMode;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.SpelParserConfiguration;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.InlineMap;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.StringLiteral;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;
import org.springframework.util.Assert;

/** Parses a template, and refuses one that would not lock what it seems to. */
final class TemplateParser {
    private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();
    private static final Pattern BY_POSITION = Pattern.compile("[pa](\\d{1,3})");
    private static final Pattern UNBRACED =
            Pattern.compile("#(\\p{javaJavaIdentifierStart}\\w*)|\\{(\\p{javaJavaIdentifierPart}+)}");

    /** Other signs of an expression as {@code @Cacheable} takes it: a quoted text, a sum, a bean's or a type's member. */
    private static final Pattern CACHE_STYLE =
            Pattern.compile("^'[^']*'$|'\\s*\\+|\\+\\s*'|(?<!\\w)@\\w+\\.\\w|(?<!\\w)T\\([\\w.]+\\)\\.");

    private final SpelExpressionParser interpreting;
    private final SpelExpressionParser compiling;
    private final StandardEvaluationContext shared = new StandardEvaluationContext();

    TemplateParser(ConfigurableBeanFactory beans) {
        ClassLoader loader = beans.getBeanClassLoader();
        interpreting = new SpelExpressionParser(new SpelParserConfiguration(SpelCompilerMode.OFF, loader));
        // Mixed mode goes back to interpreting when an argument has another type than the one compiled for.
        compiling = new SpelExpressionParser(new SpelParserConfiguration(
                NativeDetector.inNativeImage() ? SpelCompilerMode.OFF : SpelCompilerMode.MIXED, loader));
        shared.setBeanResolver(new BeanFactoryResolver(beans));
        shared.setTypeLocator(new StandardTypeLocator(loader));
    }

    /** Takes the methods whose parameter names count: the one with the annotation, then the one that runs. */
    NameTemplate parse(String text, int permits, List<Method> methods) {
        if (text.isBlank()) {
            throw new StoreSetupException("it has no name.", "Give it one, such as name = \"draft:#{#id}\".");
        }
        Parameters parameters = new Parameters(methods);
        List<NameTemplate.Part> parts = new ArrayList<>();
        try {
            Expression whole = interpreting.parseExpression(text, ParserContext.TEMPLATE_EXPRESSION);
            Expression[] pieces = whole instanceof CompositeStringExpression composite
                    ? composite.getExpressions()
                    : new Expression[] {whole};
            for (Expression piece : pieces) {
                if (piece instanceof SpelExpression expression) {
                    addParts(expression, parameters, parts);
                } else {
                    parts.add(literal(piece.getExpressionString(), parameters));
                }
            }
            LockNames.check(Arrays.stream(pieces)
                    .map(piece -> piece instanceof SpelExpression ? "?" : piece.getExpressionString())
                    .collect(Collectors.joining()));
        } catch (ExpressionException | IllegalArgumentException failure) {
            throw new StoreSetupException(
                    "its name " + LockNames.quote(text) + " is not valid: " + failure.getMessage(),
                    "Write the name as text with expressions in it, such as \"draft:#{#id}\".",
                    failure);
        }
        return new NameTemplate(text, permits, parts);
    }

    private static NameTemplate.Part literal(String text, Parameters parameters) {
        String asText = " If it is meant as text, quote it in an expression, as in #{'#general'}.";
        for (Matcher found = UNBRACED.matcher(text); found.find(); ) {
            String word = Objects.requireNonNullElse(found.group(1), found.group(2));
            if (parameters.indexOf(word) >= 0
                    || (found.group(1) != null
                            && (word.equals("root")
                                    || parameters.methods().get(0).getParameterCount() > 0))) {
                throw new StoreSetupException(
                        found.group() + " in its name is plain text, so every call would take the same lock.",
                        "Write #{#" + word + "} for the argument." + asText);
            }
        }
        if (CACHE_STYLE.matcher(text).find()) {
            throw new StoreSetupException(
                    LockNames.quote(text) + " in its name is plain text, so every call would take the same lock.",
                    "Put an expression in #{...}, as in \"cart:#{@tenants.current()}\"." + asText);
        }
        return new NameTemplate.Part(text, Map.of(), (target, arguments) -> text);
    }

    /** Splits <code>'a:' + #b</code> into its operands, so that each gets the checks of a part. */
    private void addParts(SpelExpression expression, Parameters parameters, List<NameTemplate.Part> parts) {
        SpelNode node = expression.getAST();
        if (isConcatenation(node)) {
            for (SpelNode operand : children(node)) {
                addParts(interpreting.parseRaw(operand.toStringAST()), parameters, parts);
            }
            return;
        }
        if (node instanceof StringLiteral constant) {
            String text = String.valueOf(constant.getLiteralValue().getValue());
            parts.add(new NameTemplate.Part(text, Map.of(), (target, arguments) -> text));
            return;
        }
        String source = expression.getExpressionString();
        Map<String, Integer> variables = new HashMap<>();
        collectVariables(node, true, parameters, variables);
        NameTemplate.Value value;
        if (node instanceof VariableReference && !variables.isEmpty()) {
            int index = variables.values().iterator().next();
            String refusal = NameText.refusalOf(
                    parameters.methods().get(parameters.methods().size() - 1).getParameterTypes()[index]);
            Assert.isNull(refusal, () -> source + " " + refusal + ".");
            value = (target, arguments) -> arguments[index];
        } else {
            Expression evaluated = isGetterChain(node) ? compiling.parseRaw(source) : expression;
            value = (target, arguments) ->
                    evaluated.getValue(new CallContext(shared, variables, new TypedValue(target), arguments));
        }
        parts.add(new NameTemplate.Part("#{" + source + "}", variables, value));
    }

    private static boolean isConcatenation(SpelNode node) {
        return node instanceof OpPlus
                && node.getChildCount() == 2
                && children(node).stream()
                        .anyMatch(operand -> operand instanceof StringLiteral || isConcatenation(operand));
    }

    /** Only these are compiled: operators and overloads may give another result once compiled, and so another lock. */
    private static boolean isGetterChain(SpelNode node) {
        return node instanceof CompoundExpression
                && children(node).stream()
                        .allMatch(step -> step instanceof VariableReference
                                || step instanceof PropertyOrFieldReference
                                || (step instanceof MethodReference && step.getChildCount() == 0));
    }

    /** {@code onRoot} tells whether a bare word at this place would be read from the bean. */
    private static void collectVariables(
            SpelNode node, boolean onRoot, Parameters parameters, Map<String, Integer> variables) {
        if (node instanceof VariableReference) {
            String name = node.toStringAST().substring(1);
            if (!name.equals("root") && !name.equals("this")) {
                variables.put(name, parameters.require(name));
            }
        } else if (onRoot && node instanceof PropertyOrFieldReference word) {
            throw new StoreSetupException(
                    "its name has the bare word " + LockNames.quote(word.getName()) + " in an expression.",
                    "Write #" + word.getName() + " for an argument, or #root." + word.getName()
                            + " for a property of the bean.");
        }
        for (int i = 0; i < node.getChildCount(); i++) {
            boolean first = !(node instanceof InlineMap) && (i == 0 || !(node instanceof CompoundExpression));
            collectVariables(node.getChild(i), onRoot && first, parameters, variables);
        }
    }

    private static List<SpelNode> children(SpelNode node) {
        return IntStream.range(0, node.getChildCount()).mapToObj(node::getChild).toList();
    }

    private record Parameters(List<Method> methods) {
        int indexOf(String name) {
            for (Method method : methods) {
                int index = namesOf(method).indexOf(name);
                if (index >= 0) {
                    return index;
                }
            }
            Matcher position = BY_POSITION.matcher(name);
            int index = position.matches() ? Integer.parseInt(position.group(1)) : -1;
            return index < methods.get(0).getParameterCount() ? index : -1;
        }

        int require(String name) {
            int index = indexOf(name);
            if (index >= 0) {
                return index;
            }
            List<String> known = namesOf(methods.get(0));
            if (NAMES.getParameterNames(methods.get(0)) == null) {
                throw new StoreSetupException(
                        "its name uses #" + name + ", but the class was compiled without parameter names.",
                        "Compile with -parameters, or name the arguments by position: #p0, #p1.");
            }
            throw new StoreSetupException(
                    "its name uses #" + name + ", which is not a parameter.",
                    known.isEmpty()
                            ? "The method has no parameters: add one, or change the name."
                            : "Use one of #" + String.join(", #", known) + ".");
        }

        /** Kotlin's own names count, since its compiler may change that of a value class's parameter. */
        private static List<String> namesOf(Method method) {
            String[] names = NAMES.getParameterNames(method);
            return names == null ? List.of() : List.of(names);
        }
    }
}
