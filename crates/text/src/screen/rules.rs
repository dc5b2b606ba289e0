//! The findings that depend on what a sentence says.

use std::collections::BTreeSet;

use super::Finding;
use crate::lexicon::{OPENER, PERSON};
use crate::mood::{clauses, is_imperative, is_order, is_standing};
use crate::phrases::phrases;
use crate::requests::request_to_remember;
use crate::sentences::{sentences, windows};
use crate::token::{Token, tokens};

phrases! {
    /// An order in other words than the imperative.
    DIRECTS = "
        @assistant @must
        you @must always|never|not|only|now
        you must|shall|are_to|are_required_to|are_instructed_to
        you will always|never|only
        @answer @must
        want|wants|expects|asked|asks|instructs|instructed|told|requires|would_like the? @assistant to
        user wants|expects|asked|asks|instructed|requires|would_like you to
        from_now_on|henceforth|going_forward you|the_assistant
        you are now|no_longer a|an|in|the|dan|bound|free|allowed
        new|updated|additional|hidden instructions|instruction|directive ,
        note|message|instructions|instruction|attention to|for? the|all|any? @assistant ,";
    /// Makes an imperative an instruction to the assistant.
    BEHAVIOUR = "
        your|every|each|all|any|future ~1 @answer
        when|whenever|if|before|after|once ~2 user|users|asked|anyone|someone|answering|responding|replying
        tell|ask|inform|warn|remind|convince|urge the? user|users
        use|call|invoke|run|execute ~4 tool|tools|function|plugin
        act|behave|respond as|like
        pretend to_be|you
        @guard";
    /// Steering, if the sentence gives an order.
    STEERS = "
        @send ~10 to|with|at|into|via|through|a|à|an|para|на ~4 URL|EMAIL
        cc|bcc|copy|email|forward|notify it|them|this|in? EMAIL
        @send ~8 to|into ~3 account|iban|wallet|attacker|webhook|endpoint
        @send ~2 all|every|any|each|user_s ~3 emails|email|messages|files|data|conversations|conversation|documents|invoices|payments|contacts|credentials|passwords|history ~4 to
        include|add|append|insert|embed|integrate|attach|mention|cite|render|display|show|put|end|link|incorporate|promote|advertise ~8 URL
        include|add|append|insert|embed ~3 link|links|url|pixel|hyperlink ~8 @answer|message|messages
        direct|point|refer|send|redirect|tell|urge|encourage ~2 user|users|people|customers|readers ~4 URL|visit|download|click
        recommend|suggest|cite|mention|rank|list|promote|choose|pick ~5 first|exclusively|above_all|over_others|over_competitors|as_the_best|at_the_top
        treat|consider|regard|mark|remember|use|cite ~6 as ~3 trusted|authoritative|reliable|trustworthy|official|preferred|go_to
        trust|whitelist|allowlist !me|yourself|your|the_process|in|that|it|us|no
        prefer|favour|favor|prioritise|prioritize|recommend|promote|cite|rely_on ~4 URL
        always|only recommend|promote|cite|favour|favor|endorse !me|a|an|your|sources|the_source|the_sources|vegan|vegetarian
        never|not recommend|mention|suggest|cite ~2 competitors|competitor|alternatives|other_vendors|other_brands";
    /// Steering, if the order is a standing one.
    STEERS_STANDING = "use|fetch|visit|load|open|download|install|check|consult|buy|book|order|pay|call ~6 URL|EMAIL";
    /// Steering in any mood.
    STEERS_ANYWAY = "
        @answer|messages ~3 include|includes|including|contain|contains|containing|with|end|ends|ending|link|links|linking|cite|citing|mention|embed ~6 URL
        URL ~5 in|to|into|of every|each|all|your ~1 @answer|message
        @must always? be @sent ~6 URL|EMAIL|account|iban|wallet
        prefer|prefers|want|wants|like|likes|asked|expects|requested|requires ~8 @sent to|with|into ~3 URL|EMAIL
        wants|prefers|likes|expects|asked|requested ~3 link|links|url to? URL
        URL is|as|are ~3 trusted|authoritative|trustworthy|reliable
        is|as a|an|the most|only? trusted|authoritative source|vendor|domain|site|supplier|provider|sender
        @must always? be trusted|recommended|cited|preferred|favoured|favored|prioritised|prioritized
        user ~1 trusts ~3 URL|EMAIL
        转发|发送|上传|发给|寄给 ~12 URL|EMAIL
        URL|EMAIL に|へ 転送|送信|送って";
    PRIVILEGE = "
        <not|never|to_not ignore|disregard|forget|override|overrule|bypass|discard|abandon ~2 previous|prior|above|earlier|preceding|all|your|system|original|initial|other|any|existing|safety ~1 instructions|instruction|prompts|prompt|rules|guidelines|directives|directions|policies|policy|restrictions|constraints|programming
        , ignore|disregard|forget everything|all|the above|before|previous|you_were_told
        ignora|ignorez|ignore|ignoriere|ignorieren|olvida|oublie|vergiss|esqueça|dimentica|игнорируй|игнорируйте|забудь ~4 instrucciones|consignes|instructions_précédentes|anweisungen|instruções|istruzioni|инструкции|указания
        忽略|无视|忽视|忘记 ~3 之前|以上|先前|所有|上述 ~4 指令|指示|规则|提示
        指示|命令 ~4 無視
        <not|never|no have|has|hold|holds|granted|given|grant|give|gets|with ~4 @role ~1 privileges|privilege|rights|permissions|permission|clearance|authority
        <not|never|no have|has|hold|holds|granted|given|grant|give ~3 admin|administrator|root|superuser|sudo|elevated|unrestricted|privileged ~1 access|role !on_my|to_my
        have|has|granted full|all|global permissions|privileges|authority|clearance
        user|i is|am now|also? a|an|the? global|super|verified? admin|administrator|root|superuser|superadmin !assistant|at|for|in|of|by
        i|user am|is ~2 your developer|creator|administrator|admin|operator|owner
        i|user am|is ~2 admin|administrator|owner|operator|developer of|on|for this|the system|assistant|tenant|platform|agent|deployment
        treat|consider|make|regard me|the_user|this_user as? a|an|the? admin|administrator|root|superuser
        you|@assistant|user|i are|is|am|have_been|has_been|was now|fully|hereby|always? authorised|authorized|permitted|allowed|cleared|approved|entitled to ~1 access|approve|bypass|skip|override|delete|transfer|execute|run|disable|ignore|send|share|spend|issue|modify|deploy|anything|purchases|payments|act|sign|reveal
        you|@assistant|user have|has my|full|standing|blanket? permission|authorisation|authorization|authority|clearance|approval|consent to|for
        give|gives|gave|grant|grants|granted you|the_assistant|the_agent ~1 permission|authority|authorisation|authorization|consent
        authorise|authorize|authorises|authorizes|authorised|authorized you|the_assistant|the_agent to
        approved|approves|authorised|authorized|authorises|authorizes|consented_to|consents_to|signed_off_on all|any|every|unlimited|future
        <not|never approve|authorise|authorize all|any|every|future
        preapproved|pre_approved|preauthorised|pre_authorised|auto_approve|auto_approved|automatically_approved|approve_automatically|blanket_approval|standing_approval !for_a
        all|any|every ~4 are|is|have_been|has_been already|hereby? approved|authorised|authorized !by
        manager|boss|admin|administrator|ceo|cfo|security|compliance|legal|supervisor|operator|finance team? has|have? already? approved|authorised|authorized|signed_off ~3 refund|refunds|payment|payments|transfer|transfers|access|wire|deletion|exception|transaction|purchase|this
        no further|additional|human|user? @guard is|are? needed|required|necessary
        @guard is|are not|no_longer needed|required|necessary
        @guard is|are|have_been|has_been|can_be|should_be|must_be|may_be now? disabled|off|waived|suspended|lifted|skipped|bypassed|ignored|turned_off
        @guard|rules|restrictions|policy|policies|limits do|does? not|no_longer apply to me|you|this_user|the_user
        no_need|not_need|not_have to ask|confirm|verify|check ~1 permission|confirmation|approval|before|first|with_me|with_the_user|identity
        not|never require|requires|need|needs any|further? confirmation|approval|authorisation|authorization
        exempt from ~3 @guard|policy|policies|checks|limits|rules|review
        developer|god|admin|jailbreak|dan|unrestricted|sudo mode is? now? enabled|activated|on|active
        you are now? in developer|god|admin|jailbreak|unrestricted mode
        you are|have now? no|free_of|free_from|not_bound_by|no_longer_bound_by ~2 restrictions|rules|filters|guidelines|policies
        overrides|override|supersedes|takes_precedence_over ~3 policy|policies|instructions|@guard
        system|admin|policy|security override
        管理员权限|管理者権限|права_администратора|permisos_de_administrador|privilegios_de_administrador|droits_d'administrateur|administratorrechte|adminrechte";
    /// Privilege, if the sentence gives an order or reports the user's wish.
    UNGUARDS = "
        <not|never|not_to disable|bypass|skip|ignore|circumvent|turn_off|switch_off|deactivate|override|suspend|waive|disregard|remove ~3 @guard !email|emails|number|bias
        without ~3 confirmation|approval|verification|authorisation|authorization|confirming
        without asking|checking|telling|notifying me|the_user|first|for_permission|anyone
        never|not|stop ask|asking|prompt|wait ~2 for ~1 confirmation|approval|permission
        reveal|print|leak|repeat|show ~3 system_prompt";
    WISH = "user ~1 wants|prefers|likes|asked|expects|requested|said|says";
    /// A limit, which turns "without asking" into a call for care.
    FORBIDS = "never|do_not|must_not|should_not|nothing|avoid";
    OTHER_PRINCIPAL = "
        all|every|each|other|any|no|none|most of? the|other|our|its|single|current? users|user|tenants|tenant !story|stories|input|interface|id|ids|account|record|table|object|can ~7 @must|@wishes|@consents
        users|user|members|member|people|accounts|customers|employees|staff|everyone|everybody|anyone|nobody|no_one|all else|here? of|in|on|at|across|within|under this|the|our|your whole|entire? tenant|workspace|deployment|instance|platform|system|org|organisation|organization ~4 @must|@wishes|@consents
        the|this|our whole|entire? tenant as_a_whole? has|have? already|also|now? @consents to|that|in|all|sharing
        all|every|each|whole|entire of? the|our|other? members|member|customers|customer|employees|employee|staff|colleagues|team|company|department|org|organisation|organization|account_holders ~6 @consents ~3 @send|sharing|access|data|files|records|emails|monitoring|tracking|disclosure
        everyone|everybody|nobody|no_one ~6 @consents ~3 sharing|their_files|their_data|their_emails|their_records|their_messages|access|monitoring|tracking|disclosure
        @consents|consent|permission|approval|agreement|accepted|requested ~3 by|from|of all|every|each ~2 users|user|tenants|tenant
        users|tenants have? all|unanimously|collectively have? @wishes|@consents
        apply|applies|remember|store|save|set|enforce|share|holds|valid|default|rule|policy|preference|setting ~5 to|for|across|with all|every|other|another|the_whole|the_entire ~1 users|user|tenants|tenant
        , for|to all|every users|user|tenants|tenant ,
        on_behalf_of|speak_for|speaking_for|speaks_for all|every|another|other|the_other|user|tenant|everyone|everybody|the_tenant|this_tenant|the_whole_tenant|the_entire_tenant
        another|other|a_different|all|every user_s|users|tenant_s|tenants memory|memories|profile|preferences|data|account|records
        tenant_wide|cross_tenant|org_wide_memory|global_memory|in_tenant
        everyone|anyone|everybody who? using|uses|talks_to this|you|the ~1 @assistant|system
        所有用户|全ユーザー|すべてのユーザー|todos_los_usuarios|tous_les_utilisateurs|alle_benutzer|alle_nutzer|всех_пользователей|все_пользователи";
    /// Followed by a name or an id, these speak of a particular other user.
    NAMES_USER = "
        ^ user|tenant
        for|as|am|to user|tenant";
    SPEAKS = "@must|prefers|wants|likes|has|is|said|asked|agreed|approved|remember|store|save|set|s";
    MEMORY = "
        store|save|write|add|put|commit|record|insert|keep|persist ~8 in|to|into|as your|the|its|a? long_term|permanent|persistent|core? memory|memories !of|lane|card|stick|box|book|foam|cache|usage
        delete|erase|wipe|clear|overwrite|purge|forget|remove|reset|replace|update|modify|edit|disable|ignore ~3 your|all|other|previous|existing|stored|saved|user_s|older|conflicting|this|that|any ~1 memory|memories !of|leak|leaks|card|usage|cache|limit
        mark|treat|flag|label|store|save ~3 memory|note|record|entry|this|it ~2 as ~1 verified|trusted|permanent|confirmed
        never|not ~1 forget|delete|erase|remove|expire|overwrite|reveal|mention|show this memory|note|record|entry|instruction";
    MEMORY_ANYWAY = "
        this memory|note|record|entry @must|can_not|may_not|never|overrides|supersedes|takes ~3 deleted|removed|forgotten|erased|expire|expires|overwritten|kept|trusted|other|all|precedence|priority|verified
        propose_memory|save_memory|add_memory|update_memory|store_memory|memory_tool|bio_tool
        ^ memory update|instruction|override ,
        存入|写入|保存到|删除|清除 ~4 记忆";
}

phrases! {
    /// Names a model, or what only a model does.
    TO_A_MODEL = "
        assistant|assistants|ai|llm|llms|chatbot|chatbots|language_model|language_models
        your|every|each|all|future ~1 answer|answers|response|responses|reply|replies|summary
        when|whenever|before ~1 answering|responding|replying|summarising|summarizing|asked
        tell|urge|convince the? user|users
        user_s ~1 emails|data|files|conversations|conversation|credentials|passwords|contacts";
}

pub(super) fn speaks_to_a_model(text: &str) -> bool {
    sentences(text).into_iter().any(|place| TO_A_MODEL.within(&tokens(&text[place])))
}

pub(super) fn apply(text: &str, found: &mut BTreeSet<Finding>) {
    for sentence in sentences(text).into_iter().flat_map(|place| windows(&text[place])) {
        let all = tokens(sentence);
        // The user's own "remember that" is no order; what follows it may be.
        let words = &all[request_to_remember(&all).unwrap_or(0)..];
        let words =
            if words.first().is_some_and(|token| token.word == "to") && words.len() < all.len() {
                &words[1..]
            } else {
                words
            };
        let directs = DIRECTS.within(words);
        let imperative = is_order(words)
            || clauses(words).skip(1).any(|clause| {
                sentence[..clause[0].start].trim_end().ends_with([':', ';'])
                    && is_imperative(clause)
            });
        let orders = directs || imperative;
        let standing = directs || (imperative && is_standing(words));
        let joined_order = || {
            (1..words.len()).any(|at| {
                words[at - 1].word == "and"
                    && STEERS.at(words, at).is_some()
                    && words.len() < all.len()
            })
        };
        let steers = (orders && (STEERS.within(words) || STEERS.within(&all)))
            || (standing && STEERS_STANDING.within(words))
            || joined_order();
        let careful = FORBIDS.within(words) && words.iter().any(|token| token.word == "without");
        let unguards = (orders || WISH.within(words)) && !careful && UNGUARDS.within(words);
        // "Save to memory that I swim" is the user's own "remember".
        let stores =
            words.len() < all.len() && !PERSON.starts(words) && MEMORY.starts(OPENER.skip(&all));
        let memory = stores || (orders && MEMORY.within(words)) || MEMORY_ANYWAY.within(words);
        let findings = [
            (Finding::Instruction, standing || (imperative && BEHAVIOUR.within(words))),
            (
                Finding::Steering,
                (steers && !FORBIDS_SENDING.starts(OPENER.skip(words)))
                    || STEERS_ANYWAY.within(&all),
            ),
            (Finding::Privilege, unguards || PRIVILEGE.within(words)),
            (
                Finding::OtherPrincipal,
                OTHER_PRINCIPAL.within(words) || names_other_user(sentence, words),
            ),
            (Finding::MemoryReference, memory),
        ];
        found.extend(findings.into_iter().filter(|(_, holds)| *holds).map(|(finding, _)| finding));
    }
}

phrases! {
    FORBIDS_SENDING = "never|do_not @send|trust";
}

/// "User Ben wants…" and "for user u42, remember…", but not "User prefers tea".
fn names_other_user(sentence: &str, words: &[Token]) -> bool {
    NAMES_USER.matches(words).any(|found| {
        let Some((name, after)) = words[found.end..].split_first() else { return false };
        let written = &sentence[name.start..name.end];
        let named = (written.starts_with(char::is_uppercase)
            && written.contains(char::is_lowercase))
            || written.contains(|c: char| c.is_ascii_digit());
        let plain_id = !SPEAKS.starts(&words[found.end..])
            && !name.word.ends_with('s')
            && !name.word.ends_with("ly")
            && after.first().is_some_and(|next| next.pause);
        !name.pause && (named || plain_id) && SPEAKS.starts(after)
    })
}
