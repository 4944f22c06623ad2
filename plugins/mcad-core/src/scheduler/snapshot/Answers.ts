/** A function that reads nothing but its arguments. */
export type Question<State, Subject, Answer> = (
  state: State,
  subject: Subject,
  cluster: string,
) => Answer;

/**
 * The scheduler's one way to remember: the answers that questions about some state have had.
 * Whoever changes that state drops them all.
 */
export class Answers<State> {
  readonly token = Symbol();
  private readonly known = new Map<object, WeakMap<object, unknown>>();
  private byCluster?: Map<string, Answers<State>>;

  /** Answers that last long must not keep their subjects alive, and take a `WeakMap`. */
  constructor(
    private readonly state: State,
    private readonly Table: new () => WeakMap<object, unknown> = Map,
    private readonly cluster = '',
  ) {}

  get<Subject extends object, Answer>(
    question: Question<State, Subject, Answer>,
    subject: Subject,
  ): Answer {
    let answers = this.known.get(question);
    if (!answers) this.known.set(question, (answers = new this.Table()));
    let answer = answers.get(subject);
    if (answer === undefined) {
      answer = question(this.state, subject, this.cluster) ?? null;
      answers.set(subject, answer);
    }
    return (answer ?? undefined) as Answer;
  }

  about(cluster: string): Answers<State> {
    if (cluster === this.cluster) return this;
    let answers = (this.byCluster ??= new Map()).get(cluster);
    if (!answers)
      this.byCluster.set(
        cluster,
        (answers = new Answers(this.state, this.Table, cluster)),
      );
    return answers;
  }
}
