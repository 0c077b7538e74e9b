import fc from "fast-check";
import { expect, test } from "vitest";
import { parseBody, parseExpression, printBody, printExpression } from "../src/index.ts";
import { meaning } from "./meaning.ts";
import { expression, locals } from "./arbitrary-syntax.ts";

test("parsing what was printed gives the same expression", () => {
  const property = fc.property(expression, (value) => {
    expect(meaning(parseExpression(printExpression(value)))).toEqual(meaning(value));
    expect(meaning(parseBody(printBody(locals([value]))))).toEqual(meaning(locals([value])));
  });
  fc.assert(property, { numRuns: 600 });
});

test("a file that a person wrote comes back as it was", () => {
  const written = `# The queue.
resource "aws_sqs_queue" "jobs" {
  name          = "\${var.name}-jobs"
  delay_seconds = (var.delay + 1) * 2
  policy = jsonencode({
    Statement = [
      {
        # Only sending.
        Action   = ["sqs:SendMessage"]
        Resource = aws_sns_topic.all[*].arn
      },
    ]
  })

  script = <<-EOT
    echo $\${HOME}
      cd \${path.module}
  EOT

  timeouts {}
}
`;
  expect(printBody(parseBody(written))).toBe(written);
});
