import type { Api } from "./api.ts";
import { checkConstruct } from "./aspect.ts";
import { constructClass } from "./construct-class.ts";
import type { BaseClasses } from "./construct-types.ts";
import { capture, exposeTokens } from "./data.ts";
import { dependencies } from "./depends-on.ts";
import type { Library } from "./library.ts";
import { literal } from "./literal.ts";
import { reference } from "./path.ts";
import { compileTemplate } from "./template.ts";
import { ExpressionToken } from "./token.ts";

export function createAdapter<Classes extends BaseClasses>(library: Library): Api<Classes> {
  const { Token } = library;

  const lit = (data: unknown): ExpressionToken => literal(library, data);

  function ref(target: unknown): object {
    if (!library.TerraformElement.isTerraformElement(target)) capture(library, target);
    return reference(library, target);
  }

  return {
    expr: (code, ...holes) => new ExpressionToken(library, compileTemplate(library, code, holes)),
    ref: ref as Api<Classes>["ref"],
    lit,
    asString: (value) => Token.asString(lit(value)),
    asNumber: (value) => Token.asNumber(lit(value)),
    asList: (value: unknown) => Token.asList(lit(value)),
    dependsOn: (...targets) => targets.flat().flatMap((target) => dependencies(library, target)),
    fromToken: (data, type) => exposeTokens(library, capture(library, data ?? null, type)),
    constructClass: constructClass.bind(undefined, library) as Api<Classes>["constructClass"],
    TokenCheck: class TokenCheck {
      visit(construct: unknown): void {
        checkConstruct(library, construct);
      }
    },
  };
}
